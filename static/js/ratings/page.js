// Ratings of goals, saving card by card. Without this script the same page is one plain form.
import { gettext, ngettext } from "../words.js";
import { discardButton, ownDrafts } from "../saving/drafts.js";
import { keepSaving, setText, show, showSaving } from "../saving/page.js";
import { fetchVersions, signedOut } from "../saving/server.js";
import { RatingRow } from "./row.js";

const PLAN_KEYS = { y: "used", n: "not_used", a: "absent" };
// Typed this closely, 1 and 0 are ten, and not the two lowest ratings for two goals.
const TEN_WITHIN_MS = 1000;
const form = document.getElementById("ratings");
const sections = [...form.querySelectorAll("[data-url]")];
const rows = [...form.querySelectorAll("[data-student]")].map((element) => new RatingRow(element, showProgress));
const rowOf = (target) => rows.find((row) => row.element.contains(target));
const rowsIn = (section) => rows.filter((row) => section.contains(row.element));

function showProgress(row) {
  const listed = rows.filter((each) => !each.element.inert);
  const answered = listed.filter((each) => each.answered).length;
  for (const each of rows) each.element.dataset.answered = each.answered || "";
  showSaving(form, rows, answered && answered === listed.length ? gettext("All saved. Thank you.") : gettext("Everything is saved"));
  setText("answered", answered);
  setText("students", listed.length);
  if (row?.status === "failed" || (row?.status === "saved" && row.answered)) {
    setText("announcer", ["h3", ".status", ".reason"].map((part) => row.element.querySelector(part)?.textContent ?? "").join(". "));
  }
}

// Learns of other devices, of plans that have changed, and of midnight.
async function catchUp() {
  if (signedOut() || (document.hidden && !rows.some((row) => row.unsaved))) return;
  let [changed, whyClosed] = [false, ""];
  for (const section of sections) {
    const { status, body } = await fetchVersions(section.dataset.url);
    if (!status) return;
    const { versions = {}, goals = [], over = false, open = true } = body;
    changed ||= String(goals) !== String(rowsIn(section).flatMap((row) => row.goals));
    if (over) {
      section.querySelector("[data-while-current]").hidden = true;
      section.querySelector("[data-once-over]").hidden = false;
    }
    if (!open) whyClosed = body.whyClosed;
    // A refused save is sent again from here, which a changed list would only refuse again.
    else for (const row of rowsIn(section)) if (!(changed && row.unsaved)) await row.catchUp(versions[row.student]);
  }
  show("list-changed", changed);
  show("period-closed", whyClosed);
  setText("period-closed", whyClosed);
  showProgress();
}

function restoreDrafts() {
  const stranded = [];
  for (const section of sections) {
    for (const draft of ownDrafts().filter((each) => each.listUrl === section.dataset.url)) {
      const row = rowsIn(section).find((each) => each.student === draft.student);
      if (row) row.restore(draft);
      else stranded.push(draft);
    }
  }
  if (!stranded.length) return;
  const discard = discardButton(stranded, () => show("stranded", false));
  const why = ngettext(
    "%(count)s row is not saved: you can no longer rate that student.",
    "%(count)s rows are not saved: you can no longer rate those students.",
    stranded.length,
  );
  document.getElementById("stranded").append(`${why} `, discard);
  show("stranded", true);
}

let typedOne = null;

// A key answers the question in focus, or the card's last one, and moves on to the next question.
function answerByKey(event) {
  if (event.target.type !== "radio" || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  // Some keyboards need Shift for each digit.
  if (key === "shift") return;
  const endsTen = key === "0" && typedOne && event.timeStamp - typedOne.at < TEN_WITHIN_MS;
  const target = endsTen ? typedOne.radio : event.target;
  const value = PLAN_KEYS[key] ?? `${target.closest("fieldset").dataset.goal}:${endsTen || key === "t" ? 10 : key}`;
  const radio = rowOf(target)?.radios.find((each) => each.value === value);
  typedOne = radio && key === "1" ? { radio, at: event.timeStamp } : null;
  if (!radio) return;
  event.preventDefault();
  radio.click();
  const questions = [...form.querySelectorAll(".rating-card:not([inert]) fieldset")];
  const next = questions[questions.indexOf(radio.closest("fieldset")) + 1];
  (next?.querySelector(":checked") ?? next?.querySelector("input") ?? radio).focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  rowOf(event.submitter)?.press(event.submitter.value);
});
// The second half of a double click on Clear would press Undo.
form.addEventListener("click", (event) => event.detail > 1 && event.target.matches(".clear") && event.preventDefault());
form.addEventListener("change", ({ target }) => rowOf(target)?.chose(target));
form.addEventListener("keydown", answerByKey);

keepSaving(form, rows, catchUp);
// A reload must show the same period, whatever has been rated or however late it is by then.
history.replaceState(null, "", form.getAttribute("action") + location.hash);
// On a slow line, a teacher can choose before this script has come.
const chosenEarly = [...form.querySelectorAll("[type=radio]:checked:not([checked])")];
restoreDrafts();
for (const radio of chosenEarly) rowOf(radio).chose(Object.assign(radio, { checked: true }));
