// On a narrow screen each student is a card, and one is open at a time. A wide screen shows every row whole.
const narrow = matchMedia("(max-width: 61.99rem)");
let opened = null;

export const showsCards = () => narrow.matches;

export function openCard(row) {
  for (const each of [opened, row]) {
    each?.element.classList.toggle("folded", each !== row);
    each?.element.querySelector(".opener").setAttribute("aria-expanded", each === row);
  }
  opened = row;
}

export function goTo(row) {
  if (!row) return;
  openCard(row);
  row.boxes[0].focus({ preventScroll: showsCards() });
  if (showsCards()) row.element.scrollIntoView({ block: "start", behavior: "instant" });
}

export function foldCards(rows) {
  for (const row of rows) {
    const opener = Object.assign(document.createElement("button"), { type: "button", className: "opener" });
    opener.setAttribute("aria-labelledby", `${row.element.id}-name`);
    opener.setAttribute("aria-expanded", false);
    opener.addEventListener("click", () => {
      openCard(row === opened ? null : row);
      row.element.scrollIntoView({ block: "nearest" });
    });
    row.element.querySelector(".name").after(opener);
    row.element.classList.add("folded");
  }
}
