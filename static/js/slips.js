// Enters returned slips without leaving the page: by a key, a button or a barcode reader.
const slips = document.querySelector("#slips");
const scan = document.querySelector("#scan");
const said = document.querySelector("#slip-said");
const rows = [...slips.querySelectorAll("tr[data-student]")];
const ANSWERS = { y: "both", s: "screening", n: "no" };
const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const entered = [];
// One at a time and in order, so that an undo meets the slip that came before it.
let queue = Promise.resolve();
let unsent = 0;

function inTurn(work) {
  unsent++;
  queue = queue.then(work).finally(() => unsent--);
}

function tell(place, message, tone) {
  place.textContent = message;
  place.className = `notice ${tone}`;
}

// It stays on the page, since the next slip's news would hide it.
function fail(message) {
  tell(document.querySelector("#slip-failures").appendChild(document.createElement("p")), message, "error");
}

async function send(name, value, whose) {
  const body = new URLSearchParams({ csrfmiddlewaretoken: slips.elements.csrfmiddlewaretoken.value, [name]: value });
  let result;
  try {
    const options = { method: "POST", body, headers: { Accept: "application/json" }, signal: AbortSignal.timeout(20000) };
    const response = await fetch(location.pathname, options);
    if (!response.ok) throw new Error();
    result = await response.json();
  } catch {
    return fail(`${whose} may not be saved. Reload the page to check, and enter it again.`);
  }
  tell(said, result.message, result.tone);
  if (result.slip) entered.push(String(result.slip));
  if (name === "undo" && entered.includes(value)) entered.splice(entered.indexOf(value), 1);
  document.querySelector("#waiting").textContent = result.waiting;
  const row = rows.find((each) => each.dataset.student === String(result.student));
  if (row) row.querySelector("[data-state]").innerHTML = result.state;
  if (row && name === "undo" && !scan.elements.scanned.value) row.focus();
}

function enter(row, name, value) {
  inTurn(() => send(name, value, `The change for ${row.querySelector("a").textContent}`));
}

slips.addEventListener("submit", (event) => {
  event.preventDefault();
  enter(event.submitter.closest("tr"), event.submitter.name, event.submitter.value);
});

scan.addEventListener("submit", (event) => {
  event.preventDefault();
  const scanned = scan.elements.scanned.value;
  scan.reset();
  if (scanned) inTurn(() => send("scanned", scanned, "A scanned slip"));
});

document.addEventListener("keydown", (event) => {
  const box = scan.elements.scanned;
  const row = event.target.closest("tr[data-student]");
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target === box && box.value)) return;
  if (event.key in STEPS) {
    rows[row ? rows.indexOf(row) + STEPS[event.key] : 0]?.focus();
  } else if (row && key in ANSWERS) {
    // A key that is held down must not answer for the whole class.
    if (event.repeat) return;
    enter(row, ANSWERS[key], row.dataset.student);
    // Past the last student, a key answers for nobody.
    (rows[rows.indexOf(row) + 1] ?? box).focus();
  } else if (key === "u") {
    if (!event.repeat) inTurn(() => (entered.length ? send("undo", entered.at(-1), "The undo") : tell(said, "There is no slip to undo.", "")));
  } else {
    // Whatever else a reader types goes to its box, so a QR code that is scanned by mistake answers for nobody.
    if (key.length === 1 && key !== " ") box.focus();
    return;
  }
  event.preventDefault();
});

addEventListener("beforeunload", (event) => unsent && event.preventDefault());
document.querySelector("#keys").hidden = false;
