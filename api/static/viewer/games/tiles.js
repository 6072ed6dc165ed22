import { kit, numbered, spread } from "../kit.js";
import { JOKER_TILE, tile } from "../pieces.js";

export function look(name) {
  return name === "J" ? JOKER_TILE : tile(name[0], Number(name.slice(1)));
}

export const mentions = { pattern: /\b(?:J|[KBOR]\d+)\b/g, look };

const { pile, row, table } = kit(look, "tile");

export function draw(position) {
  const sets = numbered(position.zones, "set").map(({ cards }) => row("sets", cards));
  return table(position, [pile("Pool", position.zones.pool), spread(sets, "No sets yet")], (seat) => ({
    tags: [!position.facts.opened[seat] && "not opened"],
  }));
}
