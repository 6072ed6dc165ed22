// The pictures on cards, as SVG. A court figure is the upper half, and ends at y = 70.

export const INKS = { black: "#1b1e24", red: "#c2182b", blue: "#1657b8", orange: "#c96f00" };
export const GOLD = "#edb93c";
const SKIN = "#fbe0c3";
export const NAVY = "#2c5596";
export const PAPER = "#fffdf7";
export const WOOD = "#b9722f";

export const shape = (fill, path) => `<path fill="${fill}" d="${path}"/>`;
export const line = (path) => shape("none", path);
export const dot = (fill, x, y, r) => `<circle fill="${fill}" cx="${x}" cy="${y}" r="${r}"/>`;
export const outlined = (...parts) =>
  `<g stroke="#2a2430" stroke-width="1.1" stroke-linejoin="round" stroke-linecap="round">${parts.join("")}</g>`;

const FACE =
  shape(SKIN, "M43 28h20v10c0 8-5 12-10 12s-10-4-10-12z") +
  dot("#222", 49, 35.5, 0.7) +
  dot("#222", 57, 35.5, 0.7) +
  line("M53 36l-1 4h2");
const SMILE = line("M50 44q3 2 6 0");
const robe = (main, trim) =>
  shape(main, "M20 70c2-13 14-18 25-21h16c10 3 18 8 19 21z") +
  shape(trim, "M45 49l-8 3 6 18h17l8-18-7-3-8 9z") +
  shape(GOLD, "M45 49l8 9 8-9 3 1-11 14-11-14z") +
  dot(GOLD, 31, 63, 1.8) +
  dot(GOLD, 72, 63, 1.8);

const COURTS = {
  king: (main, trim) => [
    shape(PAPER, "M78 62V20l2.5-7 2.5 7v42z"),
    robe(main, trim),
    shape("#ddd8cf", "M42 27c-5 8-2 14-6 19 4 4 8 3 10 1h14c2 2 6 3 10-1-4-5-1-11-6-19z"),
    FACE,
    shape("#ddd8cf", "M43 39c3 4 6 2 10 2s7 2 10-2c0 9-5 15-10 17-5-2-10-8-10-17z"),
    line("M50.5 45h5"),
    shape(GOLD, "M41 29l-4-17 9 7 7-10 7 10 9-7-4 17zM74 55h13v3.5H74z"),
    dot(main, 53, 23, 2.2),
  ],
  queen: (main, trim) => [
    shape(WOOD, "M42 26c-7 9-2 17-8 27h38c-6-10-1-18-8-27z"),
    robe(trim, main),
    FACE,
    SMILE,
    shape(WOOD, "M42 35v-9h22v9c-5-1-9-3-11-6-2 3-6 5-11 6z"),
    shape(GOLD, "M42 27l-2-10 7 4 6-8 6 8 7-4-2 10q-11-3-22 0z"),
    dot(PAPER, 53, 12, 2),
    dot(PAPER, 40, 16, 1.7),
    dot(PAPER, 66, 16, 1.7),
    line("M76 62q5-8 5-18"),
    ...[
      [81, 35],
      [85, 39],
      [81, 43],
      [77, 39],
    ].map(([x, y]) => dot(main, x, y, 3)),
    dot(GOLD, 81, 39, 2),
  ],
  jack: (main, trim) => [
    shape(GOLD, "M41 27c-3 8-4 13-1 19h26c3-6 2-11-1-19z"),
    robe(main, trim),
    FACE,
    SMILE,
    shape(PAPER, "M58 21c3-10 13-13 23-11-4 8-12 12-23 11z"),
    line("M60 20l14-7"),
    shape(main, "M40 28c-7-9 4-13 14-12s18 4 12 12z"),
    shape(trim, "M40 26h26v4H40z"),
  ],
  knight: (main, trim) => [
    shape(trim, "M56 13c17 1 28 20 24 57H66z"),
    shape(
      "#f3ead8",
      "M36 70c2-11 13-16 16-30-5 3-9 3-13 8-4 2-9-1-8-6l13-20 5-4 1-9 6 7c13 4 20 24 17 54z",
    ),
    shape(main, "M42 58q17 6 32-3v8q-18 9-36 2z"),
    line("M35 37l6 9M38 41l15-17M41 46q14 10 31 2"),
    dot("#222", 46, 28, 1.2),
    dot(GOLD, 57, 63, 2.6),
  ],
};

export function courtFigure(name, ink) {
  const colours = ink === "red" ? [INKS.red, NAVY] : [NAVY, INKS.red];
  return outlined(...COURTS[name](...colours));
}

export const JESTER = outlined(
  shape(NAVY, "M44 84h20l17 18-14-2-3 15-10-11-10 11-3-15-14 2z"),
  shape(INKS.red, "M48 84h12l4 31-10-11-10 11z"),
  `<g transform="translate(-20 20) scale(1.4)" stroke-width=".8">${FACE}${line("M47.5 42.5q5.5 6 11 0")}</g>`,
  shape(INKS.red, "M40 62c0-10-4-14-12-8-1-18 20-20 26 6z"),
  shape(NAVY, "M68 62c0-10 5-15 15-8 1-18-22-20-29 6z"),
  shape(GOLD, "M45 61c-1-16 3-28 15-34-2 12 4 20 3 34z"),
  shape(PAPER, "M39 59q15-4 30 0v5q-15-4-30 0z"),
  ...[
    [28, 57],
    [83, 57],
    [61, 25],
    [27, 103],
    [81, 103],
    [44, 117],
    [64, 117],
  ].map(([x, y]) => dot(GOLD, x, y, 3)),
);
