// Keeps the box for the whole list and the rows' boxes in step. The queue works without it.
const all = document.querySelector("[data-select-all]");
all?.form.addEventListener("change", ({ target }) => {
  if (target === all) {
    // Past the limit on one action, a later page's rows are not among those that the box stands for.
    const covered = new Set(all.value.split(" "));
    for (const box of all.form.querySelectorAll("tbody [name=cases]")) box.checked = all.checked && covered.has(box.value);
  } else if (target.name === "cases") all.checked = false;
});
