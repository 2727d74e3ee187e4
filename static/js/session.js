// Keeps a working person signed in, warns an idle one, and hides the page once they are signed out.
const panel = document.getElementById("session");
const ending = document.getElementById("session-ending");
const ended = document.getElementById("session-ended");
const IDLE_MS = panel.dataset.seconds * 1000;
const WARN_MS = Math.min(120_000, IDLE_MS / 4);
const REPORT_ACTIVITY_MS = WARN_MS / 2;
const DOUBLE_CLICK_MS = 500;

let endsAt = Date.now() + IDLE_MS;
let place;
let reportedAt = Date.now();

export function csrfToken() {
  return document.querySelector("[name=csrfmiddlewaretoken]").value;
}

function showSignedOut(signedOut) {
  if (signedOut === !ended.hidden) return;
  if (signedOut) place = { top: scrollY, focused: document.activeElement };
  document.body.classList.toggle("signed-out", signedOut);
  ended.hidden = !signedOut;
  if (signedOut) return ended.focus();
  place.focused.focus({ preventScroll: true });
  scrollTo({ top: place.top, behavior: "instant" });
  dispatchEvent(new Event("signed-in"));
}

// The server knows a repeated form by its token, so that changes only when a new sign-in has spoilt it.
function renewTokens({ signedInAt, csrf }) {
  if (signedInAt === panel.dataset.signedInAt) return;
  panel.dataset.signedInAt = signedInAt;
  for (const input of document.querySelectorAll("[name=csrfmiddlewaretoken]")) input.value = csrf;
}

// Resolves to whether the person who opened this page is still the one signed in.
export async function checkSession(method = "GET") {
  let signedIn;
  try {
    const response = await fetch(panel.dataset.url, {
      method,
      headers: { Accept: "application/json", "X-CSRFToken": csrfToken() },
    });
    if (response.status === 401 && method === "POST") return checkSession();
    const session = response.status === 401 ? {} : await response.json();
    signedIn = String(session.user) === panel.dataset.user;
    if (signedIn) {
      endsAt = Date.now() + session.secondsLeft * 1000;
      renewTokens(session);
    }
  } catch {
    // Offline. Someone who is still working keeps their page; an abandoned one is hidden all the same.
    if (method === "POST") endsAt = Date.now() + IDLE_MS;
    signedIn = ended.hidden && Date.now() < endsAt;
  }
  if (signedIn && endsAt - Date.now() <= WARN_MS) ending.showModal();
  else ending.close();
  showSignedOut(!signedIn);
  return signedIn;
}

function reportActivity() {
  if (!ended.hidden || ending.open || Date.now() - reportedAt < REPORT_ACTIVITY_MS) return;
  reportedAt = Date.now();
  checkSession("POST");
}

// The warning is modal, and stays until the key is up and a double click is over: none of it reaches the page.
let staying;
function stay() {
  clearTimeout(staying);
  staying = setTimeout(() => checkSession("POST"), DOUBLE_CLICK_MS);
}

ending.addEventListener("keydown", (event) => event.preventDefault());
for (const kind of ["keyup", "click", "cancel"]) ending.addEventListener(kind, stay);
addEventListener("keydown", reportActivity);
addEventListener("pointerdown", reportActivity);
addEventListener("focus", () => checkSession());
setInterval(() => {
  if (!ended.hidden || endsAt - Date.now() <= WARN_MS) checkSession();
}, 5000);

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}
