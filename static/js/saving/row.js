// Gets one student's answers to the server in order, and keeps them in the browser until it has them.
// A page's own kind of row supplies `blank`, `changedElsewhere`, `answers`, `display`, `inWords` and `isAnswered`.
import { gettext } from "../words.js";
import { dropDraft, keepDraft } from "./drafts.js";
import { fetchRow, same, saveRow } from "./server.js";

export class SavingRow {
  // Sent without a reply. It may have arrived, so it is sent again before anything newer.
  #unconfirmed = null;
  #sending = false;
  // The saved row that stands in this one's way.
  #conflict = null;
  // A draft that newer answers have overtaken. It is offered, and never put over them.
  #overtaken = null;
  #refused = false;

  constructor(element, onChange) {
    this.element = element;
    this.student = element.dataset.student;
    this.place = { listUrl: element.closest("[data-url]").dataset.url, student: this.student };
    this.onChange = onChange;
  }

  field(name) {
    return this.element.querySelector(`[name="${this.element.id}-${name}"]`);
  }

  get version() {
    return Number(this.field("version").value);
  }

  set version(version) {
    this.field("version").value = version;
  }

  get status() {
    return this.element.dataset.status;
  }

  get unsaved() {
    return ["saving", "waiting", "failed"].includes(this.status);
  }

  restore(draft) {
    const behind = this.version - draft.version;
    const ownLostReply = behind === 1 && draft.unconfirmed && same(draft.unconfirmed, this.answers);
    if (behind === 0) this.#unconfirmed = draft.unconfirmed;
    if (behind === 0 || ownLostReply || same(draft.answers, this.answers)) return this.change(draft.answers);
    this.#overtaken = draft.answers;
    this.#fail(this.changedElsewhere, { ...this.answers, version: this.version });
  }

  retry() {
    if (this.status === "waiting") this.#send();
  }

  // Takes the version that the server has, or undefined once the student is off the list.
  async catchUp(version) {
    if (version === undefined) return this.unsaved || this.#showGone();
    if (this.#refused) return this.#send();
    const isStale = () => this.element.inert || version > (this.#conflict?.version ?? this.version);
    const isBusy = () => this.unsaved && !this.#conflict;
    if (isBusy() || !isStale()) return;
    const { status, body } = await fetchRow(this.place);
    if (status !== 200 || isBusy() || !isStale()) return;
    if (!this.#conflict) return this.adopt(body);
    if (this.#overtaken) this.display(body);
    this.#fail(this.changedElsewhere, body);
  }

  // Gives the answers that it replaces.
  keepMine(version) {
    const [mine, theirs] = [this.#overtaken ?? this.answers, this.#conflict];
    this.version = version;
    this.#conflict = this.#overtaken = null;
    this.change(mine);
    return theirs;
  }

  async useSaved() {
    const { status, body } = await fetchRow(this.place);
    if (this.status !== "failed") return;
    if (!status) return this.#fail(gettext("The saved answers could not be fetched. Try again."), this.#conflict, this.#refused);
    dropDraft(this.place);
    if (status === 200) this.adopt(body);
    else this.#showGone();
  }

  change(answers) {
    if (this.#overtaken) {
      // Working on the saved answers is choosing them.
      this.version = this.#conflict.version;
      this.#conflict = this.#overtaken = null;
    }
    this.display(answers);
    this.#remember();
    if (!this.#conflict) this.#send();
  }

  // Shows a row that was saved somewhere else.
  adopt(saved) {
    this.#conflict = this.#overtaken = null;
    this.#refused = this.element.inert = false;
    this.version = saved.version;
    this.answered = this.isAnswered(saved);
    this.display(saved);
    this.showSaved(saved);
  }

  showSaved({ version, status }) {
    this.element.querySelector(".problem")?.remove();
    this.#show(version ? "saved" : "", status);
  }

  // For a kind of row whose saves can be tentative: how to send one, and whether a reply is the last word.
  sendingOptions() {
    return {};
  }

  isSettledBy() {
    return true;
  }

  #remember() {
    keepDraft(this.place, { version: this.version, unconfirmed: this.#unconfirmed, answers: this.answers });
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    this.#refused = false;
    const [sent, version] = [(this.#unconfirmed ??= this.answers), this.version];
    const options = this.sendingOptions(sent);
    this.#remember();
    if (this.status !== "waiting") this.#show("saving", gettext("Saving…"));
    const { status, body, diskFull } = await saveRow(this.place, sent, version, options);
    this.#sending = false;
    this.diskFull = diskFull;
    if (!status) return this.#show("waiting", diskFull ? gettext("Not saved: disk full") : gettext("Not saved: retrying"));
    this.#unconfirmed = null;
    this.#remember();
    if (status !== 200 && status !== 409) return this.#fail(body.error, null, status !== 400);
    this.answered = this.isAnswered(body);
    const upToDate = same(body, this.answers);
    // More than one version on, someone else has been here too, even if they left what was sent.
    if (!upToDate && (status === 409 || body.version > version + 1)) return this.#fail(this.changedElsewhere, body);
    this.version = body.version;
    if (!upToDate || !this.isSettledBy(body)) return this.#send();
    dropDraft(this.place);
    this.showSaved(body, { own: true });
  }

  // The row keeps its place, or the next child's would slide under the pointer.
  #showGone() {
    if (this.element.inert) return;
    this.adopt({ ...this.blank, version: 0, result: "", status: gettext("No longer on your list") });
    this.element.inert = true;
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
      this.answered = this.isAnswered(conflict);
      part(".theirs").textContent = this.inWords(conflict);
      part("button.conflict").value = `keep:${conflict.version}`;
    }
    if (this.#overtaken) Object.assign(part(".unsent"), { hidden: false, textContent: gettext("Your older, unsent answers: %(answers)s.", { answers: this.inWords(this.#overtaken) }) });
    this.element.querySelector(".problem")?.remove();
    this.element.append(problem);
    this.#show("failed", gettext("Not saved"));
  }

  #show(status, text) {
    this.element.dataset.status = status;
    this.element.querySelector(".status").textContent = text;
    this.onChange(this);
  }
}
