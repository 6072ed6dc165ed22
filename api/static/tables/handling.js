// Handling pieces by mouse, touch and keyboard. A piece is { id, card }, and lies in a row.
//
// The owner's functions:
//   tap(id)                  carried(id, withRest) -> the ids that a drag from it takes along
//   drop(ids, target)        target: { area, row, index }, with row null beside all rows
//   nudge(id, by)            Shift with an arrow key

import { el } from "../viewer/dom.js";

const SLACK_PX = 8, HOLD_MS = 450, EDGE_PX = 48;
let lastId = 0;

export const newPiece = (card) => ({ id: ++lastId, card });

/** The rows with just these cards: those still held keep their places. Also gives the new ones. */
export function reconcile(rows, cards) {
  const left = [...cards];
  const stays = ({ card }) => left.includes(card) && left.splice(left.indexOf(card), 1);
  return { kept: rows.map((row) => row.filter(stays)).filter((row) => row.length), added: left.map(newPiece) };
}

export const SORTS = {
  suit: (look) => (a, b) => look(a.card).order - look(b.card).order,
  rank: (look) => (a, b) => {
    const key = ({ card }) => (look(card).order >= 500 ? 1000 * look(card).order : 1000 * (look(card).order % 100) + look(card).order);
    return key(a) - key(b);
  },
};

export function pieceButton({ id, card }, look, { chosen, classes = "" }) {
  const terms = { type: "button", tabindex: -1, "data-card": card, "data-id": id, "data-key": `piece ${id}`, "aria-label": look.name, "aria-pressed": String(chosen) };
  return el(`button.piece.face.${classes}`, terms, look.draw());
}

/** One stop for Tab in each area; the arrow keys do the rest. */
export function oneTabStop(area) {
  const key = document.activeElement?.dataset.key, stops = [...area.querySelectorAll("[data-id]")];
  (stops.find((stop) => stop.dataset.key === key) ?? stops[0])?.setAttribute("tabindex", 0);
}

function targetAt(x, y) {
  const under = document.elementFromPoint(x, y), area = under?.closest("[data-area]");
  if (!area) return null;
  const row = under.closest("[data-row]") ?? (area.matches("[data-row]") ? area : null);
  if (!row) return { area: area.dataset.area, row: null, mark: [area, "landing"] };
  const pieces = [...row.querySelectorAll(".piece")].map((element) => ({ element, box: element.getBoundingClientRect() }));
  const distance = ({ box }) => Math.abs(box.x + box.width / 2 - x) + 4 * Math.abs(box.y + box.height / 2 - y);
  const nearest = pieces.reduce((best, piece) => (distance(piece) < distance(best) ? piece : best));
  const after = x > nearest.box.x + nearest.box.width / 2;
  return { area: area.dataset.area, row: Number(row.dataset.row), index: pieces.indexOf(nearest) + after, mark: [nearest.element, after ? "gap-after" : "gap-before"] };
}

export function handle(holder, owner) {
  let dragged = false;
  const idOf = (event) => event.target.closest("[data-id]")?.dataset.id;
  const read = (id) => (/^\d+$/.test(id) ? Number(id) : id);

  holder.addEventListener("click", (event) => idOf(event) && !dragged && owner.tap(read(idOf(event))));
  holder.addEventListener("contextmenu", (event) => idOf(event) && event.preventDefault());

  holder.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!idOf(event) || !by) return;
    event.preventDefault();
    if (event.shiftKey) return owner.nudge(read(idOf(event)), by);
    const byRow = /Up|Down/.test(event.key) && holder.querySelector(".grip");
    const stops = [...holder.querySelectorAll("[data-id]")].filter((stop) => !byRow || stop === event.target || stop.matches(".grip"));
    stops.at((stops.indexOf(event.target) + by) % stops.length).focus();
  });

  holder.addEventListener("pointerdown", (down) => {
    if (!idOf(down) || down.button !== 0 || !down.isPrimary) return;
    const id = read(idOf(down)), ended = new AbortController();
    let withRest = down.shiftKey, ghost, mark, ids;
    const elements = () => owner.carried(id, withRest).map((each) => holder.querySelector(`[data-id="${each}"]`)).filter(Boolean);
    const hold = setTimeout(() => {
      withRest = true;
      for (const element of elements()) element.classList.add("lifted");
    }, HOLD_MS);

    function moved({ clientX: x, clientY: y }) {
      if (!ghost) {
        if (Math.hypot(x - down.clientX, y - down.clientY) < SLACK_PX) return;
        clearTimeout(hold);
        ids = owner.carried(id, withRest);
        ghost = el("div.ghost", { "--w": `${elements()[0]?.offsetWidth}px` }, elements().map((element) => el("span.piece", {}, element.firstChild.cloneNode(true))));
        for (const element of elements()) element.classList.add("carried");
        holder.firstElementChild.append(ghost);
      }
      const felt = holder.firstElementChild.getBoundingClientRect();
      ghost.style.translate = `${x - felt.x}px ${y - felt.y}px`;
      if (y < EDGE_PX || y > innerHeight - EDGE_PX) scrollBy(0, y < EDGE_PX ? -12 : 12);
      mark?.[0].classList.remove(mark[1]);
      mark = targetAt(x, y)?.mark;
      mark?.[0].classList.add(mark[1]);
    }

    function released(event) {
      clearTimeout(hold);
      ended.abort();
      mark?.[0].classList.remove(mark[1]);
      for (const element of holder.querySelectorAll(".carried, .lifted")) element.classList.remove("carried", "lifted");
      if (!ghost) return;
      ghost.remove();
      dragged = true;
      setTimeout(() => (dragged = false));
      const target = event.type === "pointerup" && targetAt(event.clientX, event.clientY);
      if (target) owner.drop(ids, target);
    }

    addEventListener("pointermove", moved, { signal: ended.signal });
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, released, { signal: ended.signal });
  });
}
