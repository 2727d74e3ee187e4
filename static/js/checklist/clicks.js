// The second half of a double click would undo a tick, or land on whatever the first half uncovered.
// A touch screen also counts a quick tap on another item as a second half, so the control decides.
const MOVES_THINGS = "[popovertarget], .details *, .problem *, .opener, .folded .finish *";

export function guardDoubleClicks(form) {
  let last = null;
  form.addEventListener("click", (event) => {
    const label = event.target.closest("label");
    const control = label?.control ?? event.target.closest("button, a");
    if (event.detail > 1 && ((control && control === last) || last?.matches(MOVES_THINGS))) event.preventDefault();
    // A label passes its click on to its box, which must not be taken for a second one.
    else if (!label || event.target === control) last = control;
  });
}
