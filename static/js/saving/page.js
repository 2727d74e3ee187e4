// What every page of self-saving rows does: it retries, catches up, and warns before unsaved rows are left.
import { gettext, ngettext } from "../words.js";

const RETRY_MS = 3000;
const POLL_MS = 10_000;

export const show = (id, shown) => document.getElementById(id)?.toggleAttribute("hidden", !shown);

export function setText(id, text) {
  const element = document.getElementById(id);
  if (element && element.textContent !== String(text)) element.textContent = text;
}

// `allSaved` is what to say when nothing is on its way.
export function showSaving(form, rows, allSaved) {
  const unsaved = rows.filter((row) => row.unsaved);
  const stuck = unsaved.filter((row) => row.status !== "saving").length;
  form.classList.toggle("has-unsaved", stuck > 0);
  // A screen reader need not hear of every tick.
  document.getElementById("all-status")?.setAttribute("aria-busy", unsaved.length > 0 && !stuck);
  if (stuck) setText("all-status", ngettext("%(count)s row is not saved", "%(count)s rows are not saved", stuck));
  else setText("all-status", unsaved.length ? gettext("Saving…") : allSaved);
  show("disk-full", unsaved.some((row) => row.diskFull));
}

export function keepSaving(form, rows, catchUp) {
  const retryAll = () => rows.forEach((row) => row.retry());
  setInterval(retryAll, RETRY_MS);
  setInterval(catchUp, POLL_MS);
  for (const moment of ["online", "signed-in", "focus", "visibilitychange"]) {
    addEventListener(moment, retryAll);
    addEventListener(moment, catchUp);
  }
  addEventListener("beforeunload", (event) => {
    if (rows.some((row) => row.unsaved)) event.preventDefault();
  });
  // Rows are saved or kept as drafts, so the language switch need not carry them.
  for (const button of document.querySelectorAll(".languages button")) button.removeAttribute("form");
  for (const element of form.querySelectorAll(".needs-script, .without-script")) {
    element.hidden = element.matches(".without-script");
  }
}
