// Requests about a list of students' rows. Each resolves to a status and a body; no status means that the verdict is not known.
import { gettext } from "../words.js";
import { checkSession, csrfToken } from "../session.js";

const TIMEOUT_MS = 15_000;
const CLASS_GONE = { error: gettext("You no longer have this checklist."), classGone: true };
// What a checklist's row holds, and what a row of ratings does. Each is a value or a list of them.
const PARTS = ["state", "yes", "impact", "plan", "ratings"];

export const same = (one, other) => PARTS.every((part) => String(one[part]) === String(other[part]));
export const signedOut = () => document.body.classList.contains("signed-out");

async function request(url, options = {}) {
  try {
    const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
    const { status } = response;
    if (status === 401) checkSession();
    if (status === 503) return { diskFull: (await response.json()).code === "disk_full" };
    if (status === 401 || status >= 500) return {};
    // A student who has gone is reported in JSON. A class that is out of reach gets the site's own 404 page.
    if (status === 404 && !response.headers.get("Content-Type").includes("json")) return { status, body: CLASS_GONE };
    return { status, body: await response.json() };
  } catch {
    return {};
  }
}

// The page's sort order goes along, so that the links in Details lead back to it.
const rowUrl = ({ listUrl, student }) => `${listUrl}students/${student}/${location.search}`;

export const fetchVersions = (listUrl) => request(`${listUrl}versions/`);
export const fetchRow = (place) => request(rowUrl(place));

export function saveRow(place, answers, version, { tentative = false, keepalive = false } = {}) {
  const body = new URLSearchParams({ version, tentative });
  // Left out, as it is by a draft that was never asked, the saved impact stays.
  for (const part of PARTS.filter((each) => answers[each] !== undefined)) {
    for (const value of [answers[part]].flat()) body.append(part, value ?? "");
  }
  return request(rowUrl(place), { method: "POST", body, keepalive });
}
