// The class checklist, saving row by row. Without this script the same page is one plain form.
import { gettext, ngettext } from "../words.js";
import { discardButton, ownDrafts } from "../saving/drafts.js";
import { keepSaving, setText, show, showSaving } from "../saving/page.js";
import { fetchVersions, signedOut } from "../saving/server.js";
import { foldCards, goTo, openCard, showsCards } from "./cards.js";
import { guardDoubleClicks } from "./clicks.js";
import { handleKey } from "./keyboard.js";
import { Row } from "./row.js";

const form = document.getElementById("checklist");
const closed = "closed" in form.dataset;
const wholeClass = "wholeClass" in form.dataset;
const rows = [...form.querySelectorAll("tbody[data-student]")].map((element) => new Row(element, showProgress));
const rowOf = (target) => rows.find((row) => row.element.contains(target));
const unsaved = () => rows.filter((row) => row.unsaved);
const drafts = () => ownDrafts().filter((draft) => draft.listUrl === form.dataset.url);
// The students who are to be rated now, who may not be the ones that the page was drawn with.
let listed = rows.map((row) => row.student);

function showProgress(row) {
  const answered = rows.filter((each) => each.answered && listed.includes(each.student)).length;
  const finished = answered === listed.length && !unsaved().length;
  showSaving(form, rows, finished ? gettext("Class finished. Thank you.") : gettext("Everything is saved"));
  setText("answered", answered);
  setText("students", listed.length);
  show("finished", finished);
  if (row?.status === "failed" || (row?.status === "saved" && row.answered)) {
    const parts = [".name", ".status", ".scored > button .tag", ".reason"];
    setText("announcer", parts.map((part) => row.element.querySelector(part)?.textContent ?? "").join(". "));
  }
}

// Learns what colleagues and admins have done since the page was drawn.
async function catchUp() {
  if (signedOut() || ((closed || document.hidden) && !drafts().length)) return;
  const { status, body } = await fetchVersions(form.dataset.url);
  if (!status) return;
  show("class-gone", body.classGone);
  if (status !== 200) return;
  if (closed) return body.open && location.reload();
  show("window-closed", !body.open);
  if (!body.open) return;
  listed = Object.keys(body.versions);
  show("list-changed", listed.length !== rows.length || rows.some((row) => !listed.includes(row.student)));
  for (const row of rows) await row.catchUp(body.versions[row.student]);
  showProgress();
}

function explainItem({ target }) {
  const box = target.closest(".tick")?.querySelector("input");
  const help = document.getElementById("item-help");
  if (!box || !help) return;
  const label = Object.assign(document.createElement("strong"), { textContent: `${box.parentNode.textContent}: ` });
  const meaning = document.getElementById(`item-${box.value}`);
  const example = meaning.querySelector(`[data-ages="${box.closest("tbody").dataset.ages}"]`) ?? meaning.querySelector("[data-ages]");
  help.replaceChildren(label, meaning.firstChild.textContent, example.textContent);
}

function askImpact() {
  const question = document.getElementById("impact-keys");
  document.getElementById("item-help").replaceChildren(question.content.cloneNode(true));
  setText("announcer", question.content.textContent);
}

const toDo = (row) => row.answers.state === "unfinished" && !row.element.inert;

// A card that has just been answered makes way for the next, so that opening one costs no action.
function press(row, button) {
  const wasToDo = toDo(row);
  row.press(button.value);
  if (!showsCards() || !wasToDo || !button.closest(".finish")) return;
  const next = wholeClass && [...rows.slice(rows.indexOf(row)), ...rows].find(toDo);
  if (next) return goTo(next);
  openCard(null);
  row.element.querySelector(".opener").focus();
}

function restoreDrafts() {
  const stranded = [];
  for (const draft of drafts()) {
    const row = rows.find((each) => each.student === draft.student);
    if (row && !closed) row.restore(draft);
    else stranded.push(draft);
  }
  if (!stranded.length) return;
  const why = closed
    ? ngettext(
        "%(count)s row is not saved: this window has closed. The answers wait in this browser, and are saved if your admin extends it.",
        "%(count)s rows are not saved: this window has closed. The answers wait in this browser, and are saved if your admin extends it.",
        stranded.length,
      )
    : ngettext(
        "%(count)s row is not saved: the student is no longer on your list. The answers wait in this browser in case they return.",
        "%(count)s rows are not saved: the student is no longer on your list. The answers wait in this browser in case they return.",
        stranded.length,
      );
  const discard = discardButton(stranded, () => show("stranded", false));
  document.getElementById("stranded").append(`${why} `, discard);
  show("stranded", true);
}

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  // An Undo that came with the page is the server's to carry out.
  if (button?.matches(".undo") && !rowOf(button).canUndo) return;
  event.preventDefault();
  if (button?.name.endsWith("-press")) press(rowOf(button), button);
  else if (button?.dataset.goesTo) location.assign(button.dataset.goesTo);
  else if (button?.name === "sign_off") {
    const open = unsaved()[0] ?? rows.find((row) => row.answers.state === "unfinished" && row.answers.yes.length);
    if (open) {
      setText("all-status", gettext("Finish or clear this row first"));
      goTo(open);
      return;
    }
    // The rows are saved already, so they are not sent again.
    const signOff = Object.assign(document.createElement("form"), { method: "post" });
    const pressed = Object.assign(document.createElement("input"), { type: "hidden", name: button.name });
    signOff.append(form.elements.csrfmiddlewaretoken.cloneNode(), pressed);
    document.body.appendChild(signOff).submit();
  }
});
guardDoubleClicks(form);
form.addEventListener("change", ({ target }) => rowOf(target)?.ticked());
form.addEventListener("keydown", (event) => {
  const row = rowOf(event.target);
  if (row) handleKey(event, row, rows, askImpact);
});
form.addEventListener("pointerover", explainItem);
form.addEventListener("focusin", explainItem);
// Keys must not reach the ticks that Details is covering.
form.addEventListener("focusin", ({ target }) => {
  const details = form.querySelector(".details:popover-open");
  if (details && !details.contains(target)) details.hidePopover();
});

keepSaving(form, rows, catchUp);
addEventListener("pagehide", () => rows.forEach((row) => row.endCorrection()));
form.classList.add("has-keys");
if (closed) for (const row of rows) row.boxes.forEach((box) => (box.disabled = true));
// On a slow line, a teacher can tick before this script has come.
const tickedEarly = rows.filter((row) => !closed && row.boxes.some((box) => box.checked !== box.defaultChecked));
restoreDrafts();
for (const row of tickedEarly) row.ticked();
foldCards(rows);
if (wholeClass && !closed) openCard(rows.find(toDo));
// Not sooner: the browser clears the focus as it scrolls to the anchor.
addEventListener("pageshow", () => goTo(rowOf(document.querySelector(":target"))));
