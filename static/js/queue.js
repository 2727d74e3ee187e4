// Keeps the box for the whole list and the rows' boxes in step. The queue works without it.
const all = document.querySelector("[data-select-all]");
all?.form.addEventListener("change", ({ target }) => {
  if (target === all) {
    for (const box of all.form.querySelectorAll("tbody [name=cases]")) box.checked = all.checked;
  } else if (target.name === "cases") all.checked = false;
});
