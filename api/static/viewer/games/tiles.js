import { drawingParts, numbered, spread } from "../drawing.js";
import { JOKER_TILE, tile } from "../pieces.js";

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
      tags: [!position.facts.opened[seat] && "not opened"],
    }),
  );
}
