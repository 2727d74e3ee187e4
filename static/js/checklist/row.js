// One student's row: what is on screen, and getting it to the server in order.
import { dropDraft, keepDraft } from "./drafts.js";
import { fetchRow, same, saveRow } from "./server.js";

const classUrl = document.getElementById("checklist").dataset.url;
// A correction that is left alone this long is over, and the student's case may follow it.
const QUIET_MS = 60_000;
const BLANK = { state: "unfinished", yes: [], impact: null };
const CHANGED = "These answers were changed in another tab or by another teacher.";

export class Row {
  // Sent without a reply. It may have arrived, so it is sent again before anything newer.
  #unconfirmed = null;
  #sending = false;
  // Whether the latest change may be half of a correction.
  #tentative = false;
  #quietTimer = null;
  #undoTo = null;
  // The saved row that stands in this one's way.
  #conflict = null;
  // A draft that newer answers have overtaken. It is offered, and never put over them.
  #overtaken = null;
  #refused = false;

  constructor(element, onChange) {
    this.element = element;
    this.student = element.dataset.student;
    this.place = { classUrl, student: this.student };
    this.boxes = [...element.querySelectorAll("[type=checkbox]")];
    this.impactButtons = [...element.querySelectorAll(".impact button")];
    this.onChange = onChange;
    const ticked = this.boxes.filter((box) => box.checked).map((box) => box.value);
    const impact = this.#field("impact").value;
    this.answers = { state: element.dataset.state, yes: ticked, impact: impact ? Number(impact) : null };
    // Whether the server holds an answer, whatever is on its way there.
    this.answered = !this.#field("shown").value.startsWith("unfinished");
  }

  #field(name) {
    return this.element.querySelector(`[name="${this.element.id}-${name}"]`);
  }

  get #version() {
    return Number(this.#field("version").value);
  }

  set #version(version) {
    this.#field("version").value = version;
  }

  get status() {
    return this.element.dataset.status;
  }

  get unsaved() {
    return ["saving", "waiting", "failed"].includes(this.status);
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
    else if (action === "keep") this.#keepMine(number);
    else this.#useSaved();
  }

  get canUndo() {
    return Boolean(this.#undoTo);
  }

  restore(kept) {
    const draft = { ...kept, answers: this.#withImpact(kept.answers), unconfirmed: kept.unconfirmed && this.#withImpact(kept.unconfirmed) };
    const behind = this.#version - draft.version;
    const ownLostReply = behind === 1 && draft.unconfirmed && same(draft.unconfirmed, this.answers);
    if (behind === 0) this.#unconfirmed = draft.unconfirmed;
    if (behind === 0 || ownLostReply || same(draft.answers, this.answers)) return this.#change(draft.answers);
    this.#overtaken = draft.answers;
    this.#fail(CHANGED, { ...this.answers, version: this.#version });
  }

  retry() {
    if (this.status === "waiting") this.#send();
  }

  // Takes the version that the server has, or undefined once the student is off the list.
  async catchUp(version) {
    if (version === undefined) return this.unsaved || this.#showGone();
    if (this.#refused) return this.#send();
    const isStale = () => this.element.inert || version > (this.#conflict?.version ?? this.#version);
    const isBusy = () => this.unsaved && !this.#conflict;
    if (isBusy() || !isStale()) return;
    const { status, body } = await fetchRow(this.place);
    if (status !== 200 || isBusy() || !isStale()) return;
    if (!this.#conflict) return this.#adopt(body);
    if (this.#overtaken) this.#display(body);
    this.#fail(CHANGED, body);
  }

  // If this never arrives, the server ends the correction by itself.
  endCorrection() {
    if (this.status !== "saved" || !this.#quietTimer) return;
    this.#setCorrecting(false);
    saveRow(this.place, this.answers, this.#version, { keepalive: true });
  }

  // Only a finished row with ticks has an impact. Answers that do not name one keep the row's.
  #withImpact({ state, yes, impact = this.answers.impact }) {
    return { state, yes, impact: state === "finished" && yes.length ? impact : null };
  }

  #edit(answers, wipes = false) {
    this.#prepareUndo(answers, wipes);
    this.#change(answers, true);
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
    this.#change(answers);
  }

  #undo() {
    const [undone, wanted] = [this.answers, this.#undoTo];
    const redoing = this.element.querySelector(".undo").textContent === "Redo";
    this.#offerUndo(undone, redoing ? "Undo" : "Redo");
    this.#change(wanted, redoing);
  }

  #offerUndo(answers, label = "Undo") {
    this.#undoTo = answers;
    for (const button of this.element.querySelectorAll(".undo")) Object.assign(button, { hidden: !answers, textContent: label });
  }

  #keepMine(version) {
    const [mine, theirs] = [this.#overtaken ?? this.answers, this.#conflict];
    this.#version = version;
    this.#conflict = this.#overtaken = null;
    this.#offerUndo(theirs);
    this.#change(mine);
  }

  async #useSaved() {
    const { status, body } = await fetchRow(this.place);
    if (this.status !== "failed") return;
    if (!status) return this.#fail("The saved answers could not be fetched. Try again.", this.#conflict, this.#refused);
    dropDraft(this.place);
    if (status === 200) this.#adopt(body);
    else this.#showGone();
  }

  #change(answers, tentative = false) {
    if (this.#overtaken) {
      // Working on the saved answers is choosing them.
      this.#version = this.#conflict.version;
      this.#conflict = this.#overtaken = null;
    }
    this.#tentative = tentative;
    this.#display(answers);
    this.#remember();
    if (!this.#conflict) this.#send();
  }

  #remember() {
    keepDraft(this.place, { version: this.#version, unconfirmed: this.#unconfirmed, answers: this.answers });
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    this.#refused = false;
    const [sent, version] = [(this.#unconfirmed ??= this.answers), this.#version];
    const tentative = this.#tentative || !same(sent, this.answers);
    this.#remember();
    if (this.status !== "waiting") this.#show("saving", "Saving…");
    const { status, body, diskFull } = await saveRow(this.place, sent, version, { tentative });
    this.#sending = false;
    this.diskFull = diskFull;
    if (!status) return this.#show("waiting", diskFull ? "Not saved: disk full" : "Not saved: retrying");
    this.#unconfirmed = null;
    this.#remember();
    if (status !== 200 && status !== 409) return this.#fail(body.error, null, status !== 400);
    this.answered = body.state !== "unfinished";
    const upToDate = same(body, this.answers);
    // More than one version on, someone else has been here too, even if they left what was sent.
    if (!upToDate && (status === 409 || body.version > version + 1)) return this.#fail(CHANGED, body);
    this.#version = body.version;
    if (!upToDate || (body.correcting && !this.#tentative)) return this.#send();
    dropDraft(this.place);
    this.#setCorrecting(body.correcting);
    this.#showSaved(body);
  }

  #setCorrecting(correcting) {
    clearTimeout(this.#quietTimer);
    this.#quietTimer = correcting ? setTimeout(() => this.endCorrection(), QUIET_MS) : null;
    if (!correcting) this.#tentative = false;
    this.element.classList.toggle("correcting", correcting);
  }

  // Shows a row that was saved somewhere else.
  #adopt(saved) {
    this.#conflict = this.#overtaken = null;
    this.#refused = this.element.inert = false;
    this.#version = saved.version;
    this.answered = saved.state !== "unfinished";
    this.#setCorrecting(false);
    this.#offerUndo(null);
    this.#display(saved);
    this.#showSaved(saved);
  }

  // The row keeps its place, or the next child's would slide under the pointer.
  #showGone() {
    if (this.element.inert) return;
    this.#adopt({ ...BLANK, version: 0, result: "", status: "No longer on your list" });
    this.element.inert = true;
  }

  #display({ state, yes, impact }) {
    this.answers = { state, yes, impact };
    this.#field("impact").value = impact ?? "";
    this.impactButtons.forEach((button, step) => button.setAttribute("aria-pressed", step === impact));
    this.element.dataset.state = this.#field("state").value = state;
    for (const box of this.boxes) box.checked = yes.includes(box.value);
  }

  #showSaved({ version, result, status }) {
    const scored = this.element.querySelector(".scored");
    const detailsOpen = scored.querySelector(".details:popover-open");
    const hadFocus = document.activeElement.closest(".scored, .problem")?.closest("tbody") === this.element;
    this.element.querySelector(".problem")?.remove();
    scored.innerHTML = result;
    if (hadFocus) (this.boxes[0].offsetParent ? this.boxes[0] : this.element.querySelector(".opener")).focus({ preventScroll: true });
    if (detailsOpen) scored.querySelector(".details")?.showPopover();
    this.#show(version ? "saved" : "", status);
  }

  #inWords({ state, yes, impact }) {
    if (state === "not_known") return "Not known well enough yet";
    const ticked = this.boxes.filter((box) => yes.includes(box.value)).map((box) => box.parentNode.textContent).join(", ");
    if (impact !== null) return `${ticked}. Gets in the way: ${this.impactButtons[impact].textContent.toLowerCase()}`;
    if (state === "finished") return ticked || "None of these";
    return ticked ? `${ticked} (not finished)` : "Not answered";
  }

  #fail(reason, conflict = null, refused = false) {
    this.#conflict = conflict;
    this.#refused = refused;
    const problem = document.getElementById("problem").content.firstElementChild.cloneNode(true);
    const part = (selector) => problem.querySelector(selector);
    part(".reason").textContent = reason;
    part("[value=discard]").classList.toggle("quiet", !conflict);
    for (const each of problem.querySelectorAll(".conflict")) each.hidden = !conflict;
    for (const button of problem.querySelectorAll("button")) button.name = `${this.element.id}-press`;
    if (conflict) {
      this.answered = conflict.state !== "unfinished";
      part(".theirs").textContent = this.#inWords(conflict);
      part("button.conflict").value = `keep:${conflict.version}`;
    }
    if (this.#overtaken) Object.assign(part(".unsent"), { hidden: false, textContent: `Your older, unsent answers: ${this.#inWords(this.#overtaken)}.` });
    this.element.querySelector(".problem")?.remove();
    this.element.append(problem);
    this.#show("failed", "Not saved");
  }

  #show(status, text) {
    this.element.dataset.status = status;
    this.element.querySelector(".status").textContent = text;
    this.onChange(this);
  }
}
