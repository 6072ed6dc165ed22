// Draws cards, tiles and dice. An appearance has a full `name`, a `short` one, a colour (`ink`),
// its `order` in a sorted hand, and `draw()`.

import { picture } from "./dom.js";
import { courtFigure, INKS, JESTER, landscape, MANDOLIN } from "./figures.js";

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
const TILE_COLOURS = {
  K: ["black", "■", "M-8-8H8V8H-8z"],
  B: ["blue", "●", "M-9 0a9 9 0 1 0 18 0A9 9 0 1 0-9 0z"],
  O: ["orange", "▲", "M0-9l10 17h-20z"],
  R: ["red", "◆", "M0-10L10 0 0 10-10 0z"],
};
const STAR = "M0-10l2.9 6.6 7.1.7-5.3 4.8 1.5 7L0 5.5l-6.2 3.6 1.5-7L-10-2.7l7.1-.7z";
const COURT_LETTERS = { jack: "J", knight: "C", queen: "Q", king: "K" };
const HEIGHT = 140,
  TAROT_HEIGHT = 176;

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

const symbolAt = (path, x, y, size, turned = false) =>
  `<path d="${path}" transform="translate(${x} ${y}) scale(${(turned ? -size : size) / 20})"/>`;
const withRotatedCopy = (markup, height) =>
  `${markup}<g transform="rotate(180 50 ${height / 2})">${markup}</g>`;
const cardPicture = (ink, height, markup) =>
  picture(100, height, `<g fill="${INKS[ink]}">${markup}</g>`);

function lettering(text, x, y, size, widest) {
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
export function suited(suit, rank, { court, ace = "A", tall = false } = {}) {
  const [suitName, symbol, ink, path] = SUITS[suit];
  const index = court ? COURT_LETTERS[court] : rank === 1 ? ace : rank;
  const height = tall ? TAROT_HEIGHT : HEIGHT;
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

export function trump(number) {
  const banner =
    `<rect x="5" y="6" width="90" height="40" rx="6" fill="#dfe7f6"/>${lettering(number, 19, 37, 31, 27)}` +
    `<path d="M40 26h14m22 0h12M65 18l8 8-8 8-8-8z" fill="#edb93c" stroke="${INKS.blue}" stroke-width="1.5"/>`;
  return {
    name: `${number} of trumps`,
    short: `T${number}`,
    ink: "blue",
    order: 500 + number,
    draw: () =>
      cardPicture("blue", TAROT_HEIGHT, withRotatedCopy(banner, TAROT_HEIGHT) + landscape(number)),
  };
}

export const EXCUSE = {
  name: "the Excuse",
  short: "★ Excuse",
  ink: "blue",
  order: 900,
  draw: () =>
    cardPicture(
      "blue",
      TAROT_HEIGHT,
      withRotatedCopy(symbolAt(STAR, 18, 22, 28), TAROT_HEIGHT) + MANDOLIN,
    ),
};

/** Each colour has a shape of its own under the number. */
export function tile(colour, number) {
  const [ink, symbol, path] = TILE_COLOURS[colour];
  return {
    name: `${ink} ${number}`,
    short: `${number}${symbol}`,
    ink,
    order: 100 * Object.keys(TILE_COLOURS).indexOf(colour) + number,
    draw: () =>
      cardPicture(ink, HEIGHT, lettering(number, 50, 70, 68, 74) + symbolAt(path, 50, 103, 32)),
  };
}

export const JOKER_TILE = {
  ...jokerCard(),
  draw: () => picture(100, HEIGHT, `<g transform="translate(-20 -24) scale(1.28)">${JESTER}</g>`),
};

export function die(roll) {
  const pairs = [
    [27, 27],
    [73, 27],
    [27, 50],
  ].slice(0, Math.floor(roll / 2));
  const spots = pairs
    .flatMap(([x, y]) => [
      [x, y],
      [100 - x, 100 - y],
    ])
    .concat(roll % 2 ? [[50, 50]] : []);
  const radius = roll === 1 ? 13 : 9;
  return cardPicture(
    roll === 1 ? "red" : "black",
    100,
    spots.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="${radius}"/>`).join(""),
  );
}
