// Arrow keys move around the class. On an item, a letter ticks that column, and Enter or a number finishes the row.
import { goTo, openCard } from "./cards.js";

const LETTERS = [..."abcdefghijklm"];
const IMPACTS = [..."1234"];
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const controlsOf = (row) => [...row.element.querySelectorAll(".tick input, .finish button, .scored > button")].filter((each) => each.offsetParent);

export function handleKey(event, row, rows, askImpact) {
  const column = controlsOf(row).indexOf(event.target);
  if (column < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const index = rows.indexOf(row);
  // A French keyboard's top row gives digits only with Shift.
  const impact = IMPACTS.indexOf(event.code.startsWith("Digit") ? event.code.at(-1) : event.key);
  if (impact >= 0 && row.answers.yes.length && row.impactButtons.length) {
    event.preventDefault();
    if (event.repeat) return;
    row.press(`finish:${impact}`);
    goTo(rows[index + 1]);
  } else if (event.key === "Enter" && event.target.type === "checkbox") {
    event.preventDefault();
    // A held key would answer "none of these" for the whole class.
    if (event.repeat) return;
    if (row.answers.yes.length && row.answers.impact === null) return askImpact();
    if (row.answers.state !== "not_known") row.press("finish");
    goTo(rows[index + 1]);
  } else if (LETTERS.includes(event.key.toLowerCase()) && event.target.type === "checkbox") {
    event.preventDefault();
    const box = row.boxes[LETTERS.indexOf(event.key.toLowerCase())];
    box.focus();
    if (!event.repeat) box.click();
  } else if (event.key in STEPS) {
    event.preventDefault();
    const [down, across] = STEPS[event.key];
    const next = rows[index + down] ?? row;
    openCard(next);
    const controls = controlsOf(next);
    controls[Math.min(column + across, controls.length - 1)]?.focus();
  }
}
