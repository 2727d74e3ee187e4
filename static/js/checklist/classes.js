// Home sends the rows that are still waiting in this browser, and says what became of them.
import { gettext, ngettext } from "../words.js";
import { discardButton, dropDraft, ownDrafts } from "../saving/drafts.js";
import { fetchVersions, same, saveRow, signedOut } from "../saving/server.js";

const RETRY_MS = 10_000;
const NO_REPLY = gettext("Waiting in this browser, and sent as soon as the server answers.");
const CHANGED = gettext("Newer answers have been saved since. Choose which to keep.");
const CLOSED = gettext("The window has closed. Ask your admin to extend it.");
const verdicts = new Map();
let sent = 0;

function groupBy(drafts, keyOf) {
  const groups = new Map();
  for (const draft of drafts) groups.set(keyOf(draft), [...(groups.get(keyOf(draft)) ?? []), draft]);
  return groups;
}

// An open class page may be working on the same row.
const isUnchanged = (draft) => ownDrafts().some((each) => JSON.stringify(each) === JSON.stringify(draft));

// Resolves to why the row is not saved, or to nothing once it is.
async function send(draft) {
  const { answers, unconfirmed } = draft;
  let version = Number(draft.version);
  if (unconfirmed && !same(unconfirmed, answers)) {
    const { status, body } = await saveRow(draft, unconfirmed, version, { tentative: true });
    if (!status) return NO_REPLY;
    if (status === 200 && body.version === version + 1) version = body.version;
  }
  const { status, body } = await saveRow(draft, answers, version);
  if (status !== 200) return status === 409 ? CHANGED : (body?.error ?? NO_REPLY);
  if (isUnchanged(draft)) dropDraft(draft);
  sent += 1;
}

// Asks before it sends: a post that is bound to be refused would only keep an idle person signed in.
async function sendClass(listUrl, drafts) {
  const { status, body } = await fetchVersions(listUrl);
  for (const draft of drafts) {
    const key = listUrl + draft.student;
    if (status !== 200) verdicts.set(key, body?.error ?? NO_REPLY);
    else if (!body.open) verdicts.set(key, body.whyClosed ?? CLOSED);
    else if (!(draft.student in body.versions)) verdicts.set(key, gettext("The student is no longer on your list."));
    else if (verdicts.get(key) !== CHANGED) verdicts.set(key, await send(draft));
  }
}

function notice(tone, ...parts) {
  const paragraph = Object.assign(document.createElement("p"), { className: `notice ${tone}` });
  paragraph.append(...parts);
  return paragraph;
}

function report() {
  const reasonOf = ({ listUrl, student }) => verdicts.get(listUrl + student) ?? NO_REPLY;
  const groups = groupBy(ownDrafts(), (draft) => draft.listUrl + reasonOf(draft));
  const notices = [...groups.values()].map((drafts) => {
    const [{ listUrl }] = drafts;
    const reason = reasonOf(drafts[0]);
    const classId = listUrl.match(/^\/classes\/(\d+)/)?.[1];
    const name = classId ? (document.querySelector(`#class-${classId} h3`)?.textContent ?? gettext("A former class")) : gettext("Ratings of goals");
    const open = Object.assign(document.createElement("a"), { href: listUrl, textContent: classId ? gettext("Open checklist") : gettext("Open ratings") });
    const actions = [NO_REPLY, CHANGED].includes(reason) ? [open] : [discardButton(drafts, report)];
    // When one goal has ended, the ratings page can still save the others.
    if (!classId && actions[0] !== open) actions.unshift(open, " ");
    const news = ngettext("%(name)s: %(count)s row is not saved.", "%(name)s: %(count)s rows are not saved.", drafts.length, { name });
    return notice("warning", `${news} ${reason} `, ...actions);
  });
  if (sent) notices.unshift(notice("success", ngettext("%(count)s row is now saved, after waiting in this browser.", "%(count)s rows are now saved, after waiting in this browser.", sent)));
  const area = document.getElementById("unsent");
  if (area.textContent !== notices.map((each) => each.textContent).join("")) area.replaceChildren(...notices);
}

async function showNewCounts() {
  const html = await fetch(location.href).then((response) => response.text(), () => "");
  const work = new DOMParser().parseFromString(html, "text/html").getElementById("work");
  if (work) document.getElementById("work").replaceWith(work);
}

async function sendAll() {
  const sentBefore = sent;
  // While this tab is in the background, the drafts may be an open class page's, on their way already.
  const byClass = signedOut() || document.hidden ? [] : groupBy(ownDrafts(), (draft) => draft.listUrl);
  for (const [listUrl, drafts] of byClass) await sendClass(listUrl, drafts);
  if (sent > sentBefore) await showNewCounts();
  report();
  setTimeout(sendAll, RETRY_MS);
}

report();
sendAll();
