import { drawingParts } from "/static/viewer/drawing.js";
import { playingCard } from "/static/viewer/pieces.js";

export const terms = {
  meld: "A meld is cards of one rank, or a run of one suit. You win with one of three cards and one of four.",
};

export function appearance(card) {
  return playingCard("DHCS"[Math.floor(card / 13)], (card % 13) + 1);
}

const { pile, table } = drawingParts(appearance);

export function draw(position) {
  return table(position, [
    pile("Stock", position.zones.stock),
    pile("Pile", position.zones["face-up pile"], true),
  ]);
}
