// The server limits the size of form fields but not of files, so a large held upload goes back as a file.
const LARGEST_FIELD = 1_000_000;

document.addEventListener("formdata", ({ formData }) => {
  const held = formData.get("held");
  if (typeof held === "string" && held.length > LARGEST_FIELD) formData.set("held", new Blob([held]), "held");
}, true);

// A large file takes some seconds to read.
document.addEventListener("submit", ({ submitter }) => submitter?.setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => document.querySelector("button[aria-busy]")?.removeAttribute("aria-busy"));

// What was previewed is out of date once a choice changes, so the next step is to see the new preview.
document.addEventListener("change", ({ target }) => {
  const apply = document.querySelector("button[name=apply]");
  if (apply && target.name !== "confirm") {
    apply.removeAttribute("name");
    apply.textContent = "Update the preview";
  }
});
