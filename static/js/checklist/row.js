// One student's row of the checklist: what is on screen, undoing, and when a correction is over.
import { gettext } from "../words.js";
import { SavingRow } from "../saving/row.js";
import { same, saveRow } from "../saving/server.js";

// A correction that is left alone this long is over, and the student's case may follow it.
const QUIET_MS = 60_000;
const BLANK = { state: "unfinished", yes: [], impact: null };

export class Row extends SavingRow {
  blank = BLANK;
  changedElsewhere = gettext("These answers were changed in another tab or by another teacher.");
  // Whether the latest change may be half of a correction.
  #tentative = false;
  #quietTimer = null;
  #undoTo = null;

  constructor(element, onChange) {
    super(element, onChange);
    this.boxes = [...element.querySelectorAll("[type=checkbox]")];
    this.impactButtons = [...element.querySelectorAll(".impact button")];
    const ticked = this.boxes.filter((box) => box.checked).map((box) => box.value);
    const impact = this.field("impact").value;
    this.answers = { state: element.dataset.state, yes: ticked, impact: impact ? Number(impact) : null };
    // Whether the server holds an answer, whatever is on its way there.
    this.answered = !this.field("shown").value.startsWith("unfinished");
  }

  isAnswered({ state }) {
    return state !== "unfinished";
  }

  ticked() {
    const yes = this.boxes.filter((box) => box.checked).map((box) => box.value);
    this.#edit(this.#withImpact({ state: this.answers.state === "finished" ? "finished" : "unfinished", yes }));
  }

  press(button) {
    const [action, number] = button.split(":");
    this.element.querySelector(".details:popover-open")?.hidePopover();
    if (action === "finish") this.#finish(number && Number(number));
    else if (action === "not_known") this.#edit({ ...BLANK, state: "not_known" }, true);
    else if (action === "clear") this.#edit(BLANK, true);
    else if (action === "restore") this.#undo();
    else if (action === "keep") this.#offerUndo(this.keepMine(number));
    else this.useSaved();
  }

  get canUndo() {
    return Boolean(this.#undoTo);
  }

  restore(kept) {
    super.restore({ ...kept, answers: this.#withImpact(kept.answers), unconfirmed: kept.unconfirmed && this.#withImpact(kept.unconfirmed) });
  }

  // If this never arrives, the server ends the correction by itself.
  endCorrection() {
    if (this.status !== "saved" || !this.#quietTimer) return;
    this.#setCorrecting(false);
    saveRow(this.place, this.answers, this.version, { keepalive: true });
  }

  // Only a finished row with ticks has an impact. Answers that do not name one keep the row's.
  #withImpact({ state, yes, impact = this.answers.impact }) {
    return { state, yes, impact: state === "finished" && yes.length ? impact : null };
  }

  #edit(answers, wipes = false) {
    this.#prepareUndo(answers, wipes);
    this.change(answers, true);
  }

  #prepareUndo(answers, wipes = false) {
    const before = this.answers;
    const worthKeeping = before.state !== "unfinished" || (wipes && before.yes.length > 0);
    if (!same(before, answers) && worthKeeping && !(this.#tentative && this.#undoTo)) this.#offerUndo(before);
    else if (this.#undoTo && same(this.#undoTo, answers)) this.#offerUndo(null);
  }

  #finish(impact) {
    const answers = this.#withImpact({ state: "finished", yes: this.answers.yes, impact });
    if (this.answers.state === "not_known") this.#offerUndo(this.answers);
    else if (this.answers.state === "finished") this.#prepareUndo(answers);
    this.change(answers);
  }

  #undo() {
    const [undone, wanted] = [this.answers, this.#undoTo];
    const redoing = this.element.querySelector(".undo").textContent === gettext("Redo");
    this.#offerUndo(undone, redoing ? gettext("Undo") : gettext("Redo"));
    this.change(wanted, redoing);
  }

  #offerUndo(answers, label = gettext("Undo")) {
    this.#undoTo = answers;
    for (const button of this.element.querySelectorAll(".undo")) Object.assign(button, { hidden: !answers, textContent: label });
  }

  change(answers, tentative = false) {
    this.#tentative = tentative;
    super.change(answers);
  }

  sendingOptions(sent) {
    return { tentative: this.#tentative || !same(sent, this.answers) };
  }

  isSettledBy({ correcting }) {
    return !correcting || this.#tentative;
  }

  #setCorrecting(correcting) {
    clearTimeout(this.#quietTimer);
    this.#quietTimer = correcting ? setTimeout(() => this.endCorrection(), QUIET_MS) : null;
    if (!correcting) this.#tentative = false;
    this.element.classList.toggle("correcting", correcting);
  }

  adopt(saved) {
    this.#offerUndo(null);
    super.adopt(saved);
  }

  display({ state, yes, impact }) {
    this.answers = { state, yes, impact };
    this.field("impact").value = impact ?? "";
    this.impactButtons.forEach((button, step) => button.setAttribute("aria-pressed", step === impact));
    this.element.dataset.state = this.field("state").value = state;
    for (const box of this.boxes) box.checked = yes.includes(box.value);
  }

  showSaved(saved, { own = false } = {}) {
    this.#setCorrecting(own && saved.correcting);
    const scored = this.element.querySelector(".scored");
    const detailsOpen = scored.querySelector(".details:popover-open");
    const hadFocus = document.activeElement.closest(".scored, .problem")?.closest("tbody") === this.element;
    scored.innerHTML = saved.result;
    if (hadFocus) (this.boxes[0].offsetParent ? this.boxes[0] : this.element.querySelector(".opener")).focus({ preventScroll: true });
    if (detailsOpen) scored.querySelector(".details")?.showPopover();
    super.showSaved(saved);
  }

  inWords({ state, yes, impact }) {
    if (state === "not_known") return gettext("Not known well enough yet");
    const ticked = this.boxes.filter((box) => yes.includes(box.value)).map((box) => box.parentNode.textContent).join(", ");
    if (impact !== null) return gettext("%(ticked)s. Gets in the way: %(impact)s", { ticked, impact: this.impactButtons[impact].textContent.toLowerCase() });
    if (state === "finished") return ticked || gettext("None of these");
    return ticked ? gettext("%(ticked)s (not finished)", { ticked }) : gettext("Not answered");
  }
}
