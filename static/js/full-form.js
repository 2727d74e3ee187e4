// Saves the full form's draft as it is filled in. Only what has changed is sent, so an older tab undoes nothing.
const bar = document.querySelector(".draft-state");
const form = bar.closest("form");
const words = bar.dataset;
const PAUSE_MS = 600;
const RETRY_MS = 10_000;
const unsaved = new Set();
let timer;
let isSaving = false;

function show(state, problem = "") {
  const questions = form.querySelectorAll("fieldset");
  const done = [...questions].filter((each) => each.querySelector(":checked")).length;
  bar.querySelector("[data-progress]").textContent = words.answered.replace("{done}", done).replace("{all}", questions.length);
  bar.querySelector("[data-state]").textContent = state;
  bar.querySelector("[aria-live]").textContent = problem;
}

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => isSaving || save(), delay);
}

async function save() {
  const [names, entered, body] = [[...unsaved], new FormData(form), new URLSearchParams({ save: "" })];
  if (!names.length) return;
  for (const name of [...names, "csrfmiddlewaretoken"]) {
    for (const value of entered.has(name) ? entered.getAll(name) : [""]) body.append(name, value);
  }
  unsaved.clear();
  isSaving = true;
  const options = { method: "POST", body, headers: { Accept: "application/json" }, keepalive: true };
  const response = await fetch(location.pathname, options).catch(() => null);
  isSaving = false;
  if (response?.status === 204) {
    // What is saved needs no warning on leaving.
    for (const box of form.querySelectorAll("textarea")) {
      if (names.includes(box.name)) box.defaultValue = entered.get(box.name);
    }
    return unsaved.size ? saveIn(0) : show(words.saved);
  }
  for (const name of names) unsaved.add(name);
  if (response?.status === 409) return show("", (await response.json()).error);
  if (response?.status === 410) return show("", words.closed);
  show("", words.failed);
  saveIn(RETRY_MS);
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "concerns" && target.checked) {
    for (const box of form.elements.concerns) {
      if ((box.value === "none") !== (target.value === "none")) box.checked = false;
    }
  }
  unsaved.add(target.name);
  show(words.saving);
  saveIn(PAUSE_MS);
});
// The language switch saves no draft.
form.addEventListener("submit", ({ submitter }) => (submitter?.name === "switch_language" ? save() : unsaved.clear()));
addEventListener("online", () => saveIn(0));
document.addEventListener("visibilitychange", () => document.hidden && save());
bar.hidden = false;
show("");
