// Asks before words that were typed and not sent are left behind, as a note is by saving a decision.
let sending = null;

addEventListener("submit", (event) => (sending = event.target));
addEventListener("beforeunload", (event) => {
  const typed = [...document.querySelectorAll("textarea")].filter((box) => box.value !== box.defaultValue);
  if (typed.some((box) => box.form !== sending && box.value.trim())) event.preventDefault();
  const choices = [...document.querySelectorAll("[data-warn-unsent] input")];
  if (choices.some((box) => box.form !== sending && box.checked !== box.defaultChecked)) event.preventDefault();
  sending = null;
});
