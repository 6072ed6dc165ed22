// Moves are animated by comparing two drawings, so a game's drawing says nothing about motion.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function piecesOf(drawn) {
  return [...drawn.querySelectorAll("[data-place]")].flatMap((group) => {
    const cards = [...group.children].map((element) => element.dataset.card),
      neighbours = cards.join();
    return cards.map((card, at) => ({
      element: group.children[at],
      card,
      neighbours,
      place: group.dataset.place,
    }));
  });
}

/** Ways to tell that two pieces are the same, strictest first. The last is for hidden pieces. */
const MATCH_KEYS = [
  (piece) => `${piece.place}/${piece.card}/${piece.neighbours}`,
  (piece) => `${piece.place}/${piece.card}`,
  (piece) => piece.card,
  () => "",
];

/** Each piece of the later drawing with the piece that it was in the earlier one. */
function pairs(earlier, later) {
  const found = [];
  let before = piecesOf(earlier),
    after = piecesOf(later);
  for (const keyOf of MATCH_KEYS) {
    const waiting = new Map(before.map((piece) => [keyOf(piece), []]));
    for (const piece of before) waiting.get(keyOf(piece)).push(piece);
    after = after.filter((piece) => {
      const was = waiting.get(keyOf(piece))?.shift();
      if (was) found.push([was, piece]);
      return !was;
    });
    before = [...waiting.values()].flat();
  }
  return found;
}

/** Outlines the pieces that the last move brought, so that it shows with animation off too. */
export function markArrivals(earlier, later) {
  for (const [was, piece] of pairs(earlier, later)) {
    if (was.place !== piece.place && !piece.element.matches(".heap .back"))
      piece.element.classList.add("arrived");
  }
}

/** Puts `drawn` into `holder`. Its pieces take `duration` ms to come from where they were. */
export function present(holder, drawn, duration) {
  const earlier = holder.firstElementChild;
  if (!earlier || !duration || reducedMotion.matches) return holder.replaceChildren(drawn);
  const box = (piece) => piece.element.getBoundingClientRect();
  const movements = pairs(earlier, drawn).map(([was, piece]) => ({ was, piece, from: box(was) }));
  holder.replaceChildren(drawn);
  for (const movement of movements) movement.to = box(movement.piece);
  const timing = { duration, easing: "cubic-bezier(.3, .1, .2, 1)" };
  for (const { was, piece, from, to } of movements) {
    const x = from.x - to.x,
      y = from.y - to.y;
    if (Math.abs(x) + Math.abs(y) < 1) continue;
    const lifted =
      was.place === piece.place || piece.element.matches(".fan *") ? {} : { zIndex: 2 };
    const start = `translate(${x}px, ${y}px) scale(${from.width / to.width})`;
    piece.element.animate(
      [
        { transform: start, ...lifted },
        { transform: "none", ...lifted },
      ],
      timing,
    );
  }
  const die = drawn.querySelector("[data-throw]");
  if (die && die.dataset.throw !== earlier.querySelector("[data-throw]")?.dataset.throw) {
    die.animate(
      [{ transform: "translateY(-1.5rem) rotate(-270deg)" }, { transform: "none" }],
      timing,
    );
  }
}
