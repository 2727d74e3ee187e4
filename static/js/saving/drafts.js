// Answers that the server has not yet acknowledged, kept in the browser so that they outlive the tab.
// A draft holds numbers and item keys, never a name, and goes as soon as it is saved.
import { ngettext } from "../words.js";

const KEEP_MS = 14 * 24 * 60 * 60 * 1000;
const { user } = document.getElementById("session").dataset;
const keyOf = ({ listUrl, student }) => `draft:${user}:${listUrl}:${student}`;

// Storage may be blocked or full. Saving goes on without it, and leaving the page still warns.
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

export function keepDraft(place, draft) {
  withStorage((storage) => storage.setItem(keyOf(place), JSON.stringify({ ...draft, at: Date.now() })));
}

export function dropDraft(place) {
  withStorage((storage) => storage.removeItem(keyOf(place)));
}

// Each with its place: `listUrl` and `student`. Other people's are removed once they are old.
export function ownDrafts() {
  const drafts = [];
  withStorage((storage) => {
    for (const [key, text] of Object.entries(storage)) {
      const [kind, owner, listUrl, student] = key.split(":");
      if (kind !== "draft") continue;
      const draft = JSON.parse(text);
      if (owner === user) drafts.push({ ...draft, listUrl, student });
      else if (Date.now() - draft.at > KEEP_MS) storage.removeItem(key);
    }
  });
  return drafts;
}

export function discardButton(drafts, done) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link" });
  button.textContent = ngettext("Discard it", "Discard them", drafts.length);
  button.addEventListener("click", () => {
    drafts.forEach(dropDraft);
    done();
  });
  return button;
}
