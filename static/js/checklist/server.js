// Requests about a class. Each resolves to a status and a body; no status means that the verdict is not known.
import { checkSession, csrfToken } from "../session.js";

const TIMEOUT_MS = 15_000;
const CLASS_GONE = { error: "You no longer have this checklist.", classGone: true };

export const same = (one, other) => one.state === other.state && one.yes.join() === other.yes.join() && one.impact === other.impact;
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
const rowUrl = ({ classUrl, student }) => `${classUrl}students/${student}/${location.search}`;

export const fetchVersions = (classUrl) => request(`${classUrl}versions/`);
export const fetchRow = (place) => request(rowUrl(place));

export function saveRow(place, { state, yes, impact }, version, { tentative = false, keepalive = false } = {}) {
  const body = new URLSearchParams({ state, version, tentative });
  // Left out, as it is by a draft that was never asked, the saved impact stays.
  if (impact !== undefined) body.append("impact", impact ?? "");
  for (const key of yes) body.append("yes", key);
  return request(rowUrl(place), { method: "POST", body, keepalive });
}
