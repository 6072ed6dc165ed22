// Moving and choosing pieces by mouse, touch and keyboard. A piece is { id, card }, and lies in a row.
//
// `handleGestures` calls these functions of its `handlers`:
//   tap(id)                    a click or a tap
//   draggedIds(id, withRest)   returns the ids that a drag from this piece moves
//   drop(ids, target)          target is { area, row, index }; row is null outside every row
//   nudge(id, by)              Shift with an arrow key

import { el } from "../viewer/dom.js";

const DRAG_THRESHOLD_PX = 8,
  HOLD_MS = 450,
  EDGE_PX = 48;
let lastId = 0;

export const newPiece = (card) => ({ id: ++lastId, card });

/** Matches rows to `cards`: `kept` is the rows without cards that are gone, `added` is the rest. */
export function reconcile(rows, cards) {
  const left = [...cards];
  const stays = ({ card }) => left.includes(card) && left.splice(left.indexOf(card), 1);
  return {
    kept: rows.map((row) => row.filter(stays)).filter((row) => row.length),
    added: left.map(newPiece),
  };
}

export const SORTS = {
  suit: (appearance) => (a, b) => appearance(a.card).order - appearance(b.card).order,
  rank: (appearance) => (a, b) => {
    const key = ({ card }) =>
      appearance(card).order >= 500
        ? 1000 * appearance(card).order
        : 1000 * (appearance(card).order % 100) + appearance(card).order;
    return key(a) - key(b);
  },
};

export function pieceButton({ id, card }, appearance, { chosen, classes = "" }) {
  const attributes = {
    type: "button",
    tabindex: -1,
    "data-card": card,
    "data-id": id,
    "data-key": `piece ${id}`,
    "aria-label": appearance.name,
    "aria-pressed": String(chosen),
  };
  return el(`button.piece.face.${classes}`, attributes, appearance.draw());
}

/** Tab stops once in each area, and the arrow keys move within it. */
export function oneTabStop(area) {
  const key = document.activeElement?.dataset.key,
    stops = [...area.querySelectorAll("[data-id]")];
  (stops.find((stop) => stop.dataset.key === key) ?? stops[0])?.setAttribute("tabindex", 0);
}

function targetAt(x, y) {
  const under = document.elementFromPoint(x, y),
    area = under?.closest("[data-area]");
  if (!area) return null;
  const row = under.closest("[data-row]") ?? (area.matches("[data-row]") ? area : null);
  if (!row) return { area: area.dataset.area, row: null, indicator: [area, "landing"] };
  const pieces = [...row.querySelectorAll(".piece")].map((element) => ({
    element,
    box: element.getBoundingClientRect(),
  }));
  const distance = ({ box }) =>
    Math.abs(box.x + box.width / 2 - x) + 4 * Math.abs(box.y + box.height / 2 - y);
  const nearest = pieces.reduce((best, piece) => (distance(piece) < distance(best) ? piece : best));
  const after = x > nearest.box.x + nearest.box.width / 2;
  return {
    area: area.dataset.area,
    row: Number(row.dataset.row),
    index: pieces.indexOf(nearest) + after,
    indicator: [nearest.element, after ? "gap-after" : "gap-before"],
  };
}

export function handleGestures(holder, handlers) {
  let dragged = false;
  const idOf = (event) => event.target.closest("[data-id]")?.dataset.id;
  const read = (id) => (/^\d+$/.test(id) ? Number(id) : id);

  holder.addEventListener(
    "click",
    (event) => idOf(event) && !dragged && handlers.tap(read(idOf(event))),
  );
  holder.addEventListener("contextmenu", (event) => idOf(event) && event.preventDefault());

  holder.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!idOf(event) || !by) return;
    event.preventDefault();
    if (event.shiftKey) return handlers.nudge(read(idOf(event)), by);
    const byRow = /Up|Down/.test(event.key) && holder.querySelector(".grip");
    const stops = [...holder.querySelectorAll("[data-id]")].filter(
      (stop) => !byRow || stop === event.target || stop.matches(".grip"),
    );
    stops.at((stops.indexOf(event.target) + by) % stops.length).focus();
  });

  holder.addEventListener("pointerdown", (down) => {
    if (!idOf(down) || down.button !== 0 || !down.isPrimary) return;
    const id = read(idOf(down)),
      ended = new AbortController();
    let withRest = down.shiftKey,
      ghost,
      indicator,
      ids;
    const elements = () =>
      handlers
        .draggedIds(id, withRest)
        .map((each) => holder.querySelector(`[data-id="${each}"]`))
        .filter(Boolean);
    const hold = setTimeout(() => {
      withRest = true;
      for (const element of elements()) element.classList.add("lifted");
    }, HOLD_MS);

    function moved({ clientX: x, clientY: y }) {
      if (!ghost) {
        if (Math.hypot(x - down.clientX, y - down.clientY) < DRAG_THRESHOLD_PX) return;
        clearTimeout(hold);
        ids = handlers.draggedIds(id, withRest);
        ghost = el(
          "div.ghost",
          { "--w": `${elements()[0]?.offsetWidth}px` },
          elements().map((element) => el("span.piece", {}, element.firstChild.cloneNode(true))),
        );
        for (const element of elements()) element.classList.add("carried");
        holder.firstElementChild.append(ghost);
      }
      const felt = holder.firstElementChild.getBoundingClientRect();
      ghost.style.translate = `${x - felt.x}px ${y - felt.y}px`;
      if (y < EDGE_PX || y > innerHeight - EDGE_PX) scrollBy(0, y < EDGE_PX ? -12 : 12);
      indicator?.[0].classList.remove(indicator[1]);
      indicator = targetAt(x, y)?.indicator;
      indicator?.[0].classList.add(indicator[1]);
    }

    function released(event) {
      clearTimeout(hold);
      ended.abort();
      indicator?.[0].classList.remove(indicator[1]);
      for (const element of holder.querySelectorAll(".carried, .lifted"))
        element.classList.remove("carried", "lifted");
      if (!ghost) return;
      ghost.remove();
      dragged = true;
      setTimeout(() => {
        dragged = false;
      });
      const target = event.type === "pointerup" && targetAt(event.clientX, event.clientY);
      if (target) handlers.drop(ids, target);
    }

    addEventListener("pointermove", moved, { signal: ended.signal });
    for (const name of ["pointerup", "pointercancel"])
      addEventListener(name, released, { signal: ended.signal });
  });
}
