// Draws cards. An appearance has a full `name`, a `short` one, a colour (`ink`),
// its `order` in a sorted hand, and `draw()`.

import { picture } from "./dom.js";
import { courtFigure, INKS, JESTER } from "./figures.js";

// Every symbol fits a square from -10 to 10.
const SUITS = {
  S: [
    "spades",
    "♠",
    "black",
    "M0-10C3-5 9-2 9 3c0 5-6 6-8 2 0 3 1 4 3 5h-8c2-1 3-2 3-5-2 4-8 3-8-2 0-5 6-8 9-13z",
  ],
  H: [
    "hearts",
    "♥",
    "red",
    "M0 10C-3 5-9.5 1-9.5-4c0-6 8-7.5 9.5-1 1.5-6.5 9.5-5 9.5 1C9.5 1 3 5 0 10z",
  ],
  C: [
    "clubs",
    "♣",
    "black",
    "M-2.5-1.5a4.6 4.6 0 1 1 5 0A4.6 4.6 0 1 1 1 4c0 3 1 5 3 6h-8c2-1 3-3 3-6a4.6 4.6 0 1 1-1.5-5.5z",
  ],
  D: ["diamonds", "♦", "red", "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z"],
};
export const STAR = "M0-10l2.9 6.6 7.1.7-5.3 4.8 1.5 7L0 5.5l-6.2 3.6 1.5-7L-10-2.7l7.1-.7z";
const COURT_LETTERS = { jack: "J", knight: "C", queen: "Q", king: "K" };
export const HEIGHT = 140;

/** For each rank, the heights of the pips in the side columns and in the middle one, from 0 to 1. */
const PIPS = {
  2: [[], [0, 1]],
  3: [[], [0, 0.5, 1]],
  4: [[0, 1], []],
  5: [[0, 1], [0.5]],
  6: [[0, 0.5, 1], []],
  7: [[0, 0.5, 1], [0.25]],
  8: [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  9: [[0, 0.3, 0.7, 1], [0.5]],
  10: [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
};

export const symbolAt = (path, x, y, size, turned = false) =>
  `<path d="${path}" transform="translate(${x} ${y}) scale(${(turned ? -size : size) / 20})"/>`;
export const withRotatedCopy = (markup, height) =>
  `${markup}<g transform="rotate(180 50 ${height / 2})">${markup}</g>`;
export const cardPicture = (ink, height, markup) =>
  picture(100, height, `<g fill="${INKS[ink]}">${markup}</g>`);

export function lettering(text, x, y, size, widest) {
  const squeeze =
    String(text).length > 1 ? ` textLength="${widest}" lengthAdjust="spacingAndGlyphs"` : "";
  return `<text x="${x}" y="${y}" font-size="${size}" text-anchor="middle"${squeeze}>${text}</text>`;
}

function pips(path, rank, height) {
  if (!PIPS[rank]) return symbolAt(path, 50, height / 2, rank === 1 ? 50 : 40);
  const [sides, middle] = PIPS[rank];
  const column = (x, places) =>
    places.map((at) => symbolAt(path, x, 25 + at * (height - 50), 17.5, at > 0.5));
  return [...column(39.5, sides), ...column(60.5, sides), ...column(50, middle)].join("");
}

/** `suit` is S, H, C or D. `court` is the figure, if the card has one. */
export function suited(suit, rank, { court, ace = "A", height = HEIGHT } = {}) {
  const [suitName, symbol, ink, path] = SUITS[suit];
  const index = court ? COURT_LETTERS[court] : rank === 1 ? ace : rank;
  const corner = lettering(index, 17, 30, 30, 26) + symbolAt(path, 16, 45, 20);
  const figure = () => `<g transform="scale(1 ${height / HEIGHT})">${courtFigure(court, ink)}</g>`;
  return {
    name: `${court ?? (index === "A" ? "ace" : rank)} of ${suitName}`,
    short: `${index}${symbol}\ufe0e`,
    ink,
    order: 100 * Object.keys(SUITS).indexOf(suit) + rank,
    draw: () =>
      cardPicture(
        ink,
        height,
        court
          ? withRotatedCopy(figure() + corner, height)
          : withRotatedCopy(corner, height) + pips(path, rank, height),
      ),
  };
}

/** A card of the 52, with a rank from 1 to 13. */
export function playingCard(suit, rank) {
  return suited(suit, rank, { court: ["jack", "queen", "king"][rank - 11] });
}

/** `standsFor` is the short name of what it replaces in a meld. */
export function jokerCard(standsFor = "") {
  const corner = symbolAt(STAR, 17, 19, 26);
  const meaning = `<g fill="${INKS.black}">${standsFor && lettering(standsFor.replace("\ufe0e", ""), 19, 52, 22, 30)}</g>`;
  return {
    name: standsFor ? `joker as ${standsFor}` : "joker",
    short: standsFor ? `★=${standsFor}` : "★ joker",
    ink: "blue",
    order: 900,
    draw: () => cardPicture("blue", HEIGHT, withRotatedCopy(corner, HEIGHT) + JESTER + meaning),
  };
}

const RANK_LETTERS = { A: 14, K: 13, Q: 12, J: 11, T: 10 };

/** A playing card for a name such as "S7", "H14" or "DQ", and else a card that shows its name. */
export function namedCard(card) {
  const name = String(card),
    [, suit, written] = name.match(/^([SHCD])([1-9]|1[0-4]|[AKQJT])$/) ?? [];
  if (suit) {
    const rank = RANK_LETTERS[written] ?? Number(written),
      face = playingCard(suit, rank === 14 ? 1 : rank);
    return { ...face, order: face.order + (rank === 14 ? 13 : 0) };
  }
  if (name === "joker") return jokerCard();
  const ink = Object.keys(INKS).find((colour) => name.startsWith(colour)) ?? "black";
  const [, word, number] = name.match(/^(\D*)(\d*)/);
  const alphabetical = [...word].reduceRight((rest, c) => (c.codePointAt(0) + rest) / 256, 0);
  return {
    name,
    short: name,
    ink,
    order: 1000 + alphabetical * 1e8 + Math.min(Number(number), 999) / 1000,
    draw: () => lettered(name, ink),
  };
}

/** Only a card's left edge shows in a hand, so a long name runs down it. */
function lettered(name, ink) {
  const fitted = name.length > 8 ? ' textLength="120" lengthAdjust="spacingAndGlyphs"' : "";
  const markup =
    name.length <= 2
      ? withRotatedCopy(lettering(name.replace(/./g, "x"), 17, 30, 28, 26), HEIGHT) +
        lettering("x", 50, 86, 44)
      : withRotatedCopy(
          `<text transform="rotate(90) translate(9 -9)" font-size="23"${fitted}/>`,
          HEIGHT,
        ) + symbolAt(STAR, 50, 70, 22);
  const drawn = cardPicture(ink, HEIGHT, markup);
  for (const text of drawn.querySelectorAll("text")) text.textContent = name;
  return drawn;
}
