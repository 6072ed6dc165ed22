import { drawChoice, hand } from "../hand.js";

export function start(desk) {
  const held = hand(desk);
  return {
    begin: () => held.hold(undefined, desk.ask === "phase1" ? { most: 1, confirm: desk.send } : {}),

    furnish(felt) {
      held.furnish(felt);
      if (desk.ask === "phase0") return drawChoice(desk, felt, desk.view.pile.at(-1), { stock: 1, pile: 0 });
      return desk.ask ? { prompt: "Choose a card to put down.", actions: [held.sendButton("Put down")] } : {};
    },
  };
}
