import { hand } from "../hand.js";
import { button } from "../words.js";

export function start(desk) {
  const held = hand(desk);
  const rules = { discard: { most: 1, confirm: desk.send }, meld: { most: Infinity } };
  return {
    begin: () => held.hold(undefined, rules[desk.ask]),

    furnish(felt) {
      held.furnish(felt);
      if (!desk.ask) return {};
      const round = `Round ${desk.view.round}: `, last = desk.view.deck_size === 0;
      if (desk.ask === "discard") return { prompt: `${round}choose one card to discard.`, actions: [held.sendButton("Discard")] };
      return {
        prompt: `${round}choose cards of one rank, or a run of one suit, to lay down.${last ? " This is your last chance to." : ""}`,
        actions: [
          button("meld", ["Lay down", held.chips()], () => desk.send(held.cards()), { main: true, enabled: held.cards().length > 0 }),
          button("stop", last ? "End the round" : "Roll again", () => desk.send(null)),
        ],
      };
    },
  };
}
