// One student's card of ratings. `ratings` has "goal:value" for each goal that has been given one.
import { gettext } from "../words.js";
import { SavingRow } from "../saving/row.js";
import { same } from "../saving/server.js";

const BLANK = { plan: "", ratings: [] };
const ABSENT = { plan: "absent", ratings: [] };
const PLAN_WORDS = { used: gettext("Plan used"), not_used: gettext("Plan not used"), absent: gettext("Absent") };

export class RatingRow extends SavingRow {
  blank = BLANK;
  changedElsewhere = gettext("These ratings were changed in another tab or on another device.");
  // What Clear or Absent has just wiped.
  #undoTo = null;

  constructor(element, onChange) {
    super(element, onChange);
    this.radios = [...element.querySelectorAll("[type=radio]")];
    this.goals = [...element.querySelectorAll("[data-goal]")].map((scale) => scale.dataset.goal);
    this.answers = this.#chosen();
    this.answered = Boolean(element.dataset.answered);
  }

  isAnswered({ plan, ratings }) {
    return plan === "absent" || (plan !== "" && ratings.length >= this.goals.length);
  }

  chose(radio) {
    const { plan, ratings } = this.#chosen();
    if (radio.value === "absent") return this.#wipe(ABSENT);
    // Arrow keys pass through Absent on their way round, and must not cost the ratings.
    const kept = this.answers.plan === "absent" && !ratings.length ? this.#undoTo?.ratings : null;
    this.#offerUndo(null);
    this.change({ plan: plan === "absent" ? "" : plan, ratings: kept ?? ratings });
  }

  press(button) {
    const [action, version] = button.split(":");
    if (action === "keep") this.keepMine(version);
    else if (action === "discard") this.useSaved();
    else if (this.#undoTo) {
      this.change(this.#undoTo);
      this.#offerUndo(null);
    } else if (!same(this.answers, BLANK)) this.#wipe(BLANK);
    if (action !== "clear") this.radios[0].focus();
  }

  // A goal may have ended since the draft was made.
  restore(draft) {
    const running = (answers) => answers && { ...answers, ratings: answers.ratings.filter((each) => this.goals.includes(each.split(":")[0])) };
    super.restore({ ...draft, answers: running(draft.answers), unconfirmed: running(draft.unconfirmed) });
  }

  adopt(saved) {
    this.#offerUndo(null);
    super.adopt(saved);
  }

  display({ plan, ratings }) {
    this.answers = { plan, ratings };
    for (const radio of this.radios) radio.checked = radio.value === plan || ratings.includes(radio.value);
  }

  inWords({ plan, ratings }) {
    const numbers = ratings.map((each) => each.split(":")[1]).join(", ");
    return [numbers, PLAN_WORDS[plan]].filter(Boolean).join(". ") || gettext("Not rated");
  }

  #chosen() {
    const values = this.radios.filter((radio) => radio.checked).map((radio) => radio.value);
    return { plan: values.find((value) => value in PLAN_WORDS) ?? "", ratings: values.filter((value) => !(value in PLAN_WORDS)) };
  }

  #wipe(answers) {
    if (!same(this.answers, BLANK)) this.#offerUndo(this.answers);
    this.change(answers);
  }

  #offerUndo(answers) {
    this.#undoTo = answers;
    this.element.querySelector(".clear").textContent = answers ? gettext("Undo") : gettext("Clear");
  }
}
