import { kit } from "../kit.js";
import { playingCard } from "../pieces.js";

const FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

export function look(card) {
  return playingCard("DHCS"[Math.floor(card / 13)], (card % 13) + 1);
}

export const mentions = {
  pattern: /(?:10|[2-9AJQK])[♦♥♣♠]/g,
  look: (name) => look(13 * "♦♥♣♠".indexOf(name.at(-1)) + FACES.indexOf(name.slice(0, -1))),
};

const { pile, table } = kit(look);

export function draw(position) {
  return table(position, [pile("Stock", position.zones.stock), pile("Pile", position.zones["face-up pile"], true)]);
}
