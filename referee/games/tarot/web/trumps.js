// The trumps and the Excuse.

import {
  dot,
  GOLD,
  INKS,
  line,
  NAVY,
  outlined,
  PAPER,
  shape,
  WOOD,
} from "/static/viewer/figures.js";
import { cardPicture, lettering, STAR, symbolAt, withRotatedCopy } from "/static/viewer/pieces.js";

export const TAROT_HEIGHT = 176;

const MANDOLIN = `<g transform="rotate(24 52 96)">${outlined(
  shape(WOOD, "M52 72c8 12 23 24 23 42a23 21 0 0 1-46 0c0-18 15-30 23-42z"),
  shape(GOLD, "M52 79c7 10 18 21 18 35a18 16 0 0 1-36 0c0-14 11-25 18-35z"),
  shape("#6d3f1c", "M48 48h8v48h-8zM46 32h12l-2 17h-8zM43 119h18v4H43z"),
  dot("#2a2430", 52, 106, 5.5),
  line("M42 37h4M42 43h5M58 37h4M57 43h5"),
)}<path stroke="${PAPER}" stroke-width=".6" d="M50 46v74M52 46v74M54 46v74"/></g>`;

const SKIES = ["#fde3b8", "#cde7f6", "#f7c9b8", "#34477c"];
const LANDMARKS = [
  shape(PAPER, "M40 104V88h24v16z") + shape(INKS.red, "M36 89l16-14 16 14zM49 104v-9h6v9z"),
  shape(WOOD, "M49 104V86h5v18z") + shape("#2f7d4f", "M51 62l10 15h-5l10 16H37l10-16h-5z"),
  shape(PAPER, "M42 104V70h5v4h3v-4h4v4h3v-4h5v34z") +
    shape(NAVY, "M49 104v-9q3-5 6 0v9zM50 80h4v6h-4z"),
  shape(WOOD, "M44 104l4-25h8l4 25z") +
    shape(PAPER, "M52 79L36 68l5-5zl11-16 5 5zl16 11-5 5zl-11 16-5-5z"),
  shape(INKS.red, "M52 59c18 0 14 20 3 29h-6c-11-9-15-29 3-29z") +
    shape(GOLD, "M52 59q7 12 0 29-7-17 0-29zM49 92h6v5h-6z"),
];

/** Four skies and five landmarks, so that neighbouring trumps never look alike. */
function landscape(number) {
  return (
    shape(SKIES[number % 4], "M8 52h84v72H8z") +
    dot(number % 4 === 3 ? PAPER : GOLD, 20 + (number % 2) * 59, 66, 6) +
    shape("#8fbf7f", "M8 100q20-18 44-2t40-8v34H8z") +
    shape("#55995f", "M8 110q40-14 84 0v14H8z") +
    outlined(`<g transform="translate(-2 3)">${LANDMARKS[number % 5]}</g>`, line("M8 52h84v72H8z"))
  );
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
