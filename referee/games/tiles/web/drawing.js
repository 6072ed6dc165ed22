import { picture } from "/static/viewer/dom.js";
import { drawingParts, numbered, spread } from "/static/viewer/drawing.js";
import { JESTER } from "/static/viewer/figures.js";
import { cardPicture, HEIGHT, jokerCard, lettering, symbolAt } from "/static/viewer/pieces.js";
import { term } from "/static/viewer/terms.js";

export const terms = {
  set: "A set is three or four tiles of one number in different colours, or three or more rising numbers of one colour.",
  opening:
    "A player opens with sets of enough value from their own rack. Until then they cannot use the table's.",
  "rack value": "A rack's value is the sum of its numbers, with 30 for a joker.",
};

const TILE_COLOURS = {
  K: ["black", "■", "M-8-8H8V8H-8z"],
  B: ["blue", "●", "M-9 0a9 9 0 1 0 18 0A9 9 0 1 0-9 0z"],
  O: ["orange", "▲", "M0-9l10 17h-20z"],
  R: ["red", "◆", "M0-10L10 0 0 10-10 0z"],
};

/** Each colour has a shape of its own under the number. */
function tile(colour, number) {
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

const JOKER_TILE = {
  ...jokerCard(),
  draw: () => picture(100, HEIGHT, `<g transform="translate(-20 -24) scale(1.28)">${JESTER}</g>`),
};

export function appearance(name) {
  return name === "J" ? JOKER_TILE : tile(name[0], Number(name.slice(1)));
}

const { pile, row, table } = drawingParts(appearance, "tile");

export function draw(position) {
  const sets = numbered(position.zones, "set").map(({ cards }) => row("sets", cards));
  return table(
    position,
    [pile("Pool", position.zones.pool), spread(sets, "No sets yet")],
    (seat) => ({
      tags: [!position.facts.opened[seat] && term("not opened", terms.opening)],
    }),
  );
}
