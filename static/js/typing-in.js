// Typing in from paper without the mouse: Enter moves on and never saves, and a number answers a question.
const form = document.querySelector("[data-typing-in]");
const stops = [...form.querySelectorAll(".giver :is(select, input), .typed-row input[name][id], .numbered :is(fieldset, textarea), button")];
const key = new Map([...form.querySelectorAll(".code-key dt")].map((term) => [term.textContent, term.nextElementSibling.textContent]));
const rows = [...form.querySelectorAll(".typed-row input[name][id]")];

function move(from, step) {
  const stop = stops[stops.indexOf(from) + step];
  if (!stop) return;
  (stop.querySelector("input:checked") ?? stop.querySelector("input") ?? stop).focus({ preventScroll: true });
  stop.scrollIntoView({ block: "center" });
}

form.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("button, textarea, a")) return;
  const stop = stops.find((each) => each.contains(event.target));
  if (!stop) return;
  const choices = stop.querySelectorAll("input");
  const choice = /^\d$/.test(event.key) && choices[event.key];
  const isRow = rows.includes(stop);
  if (choice) {
    // A key that is held down must not answer the questions that follow.
    if (!event.repeat) choice.click();
    if (!event.repeat && choice.type === "radio") move(stop, 1);
  } else if (event.key === "Enter" || (isRow && event.key === "ArrowDown")) move(stop, 1);
  else if ((choices.length && event.key === "Backspace") || (isRow && event.key === "ArrowUp")) move(stop, -1);
  else return;
  event.preventDefault();
});

for (const row of rows) {
  row.addEventListener("input", () => {
    const typed = new Set(row.value.toUpperCase().replace(/[\s,]/g, ""));
    const words = [...typed].map((each) => key.get(each) ?? `“${each}” is not on the sheet`);
    document.getElementById(`${row.id}-words`).textContent = words.join(" · ");
  });
}

let saving = false;
form.addEventListener("submit", () => (saving = true));
addEventListener("beforeunload", (event) => {
  if (!saving && rows.some((row) => row.value !== form.elements[`${row.name}-was`].value)) event.preventDefault();
});

for (const hint of form.querySelectorAll("[data-needs-script]")) hint.hidden = false;
if (!form.querySelector(".error-summary")) stops[0].focus();
