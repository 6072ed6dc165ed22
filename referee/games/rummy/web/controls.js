import { drawChoice, hand } from "/static/tables/hand.js";
import { term } from "/static/viewer/terms.js";
import { terms } from "./drawing.js";

export function start(page) {
  const held = hand(page);
  return {
    begin: () => held.setCards(undefined, page.ask === "phase1" ? { most: 1 } : {}),

    addControls(felt) {
      held.addControls(felt);
      if (page.ask === "phase0")
        return drawChoice(page, felt, page.view.pile.at(-1), { stock: 1, pile: 0 });
      return page.ask
        ? {
            prompt: [
              "Choose a card to put down. Keep those that make a ",
              term("meld", terms.meld),
              ".",
            ],
            actions: [held.sendButton("Put down")],
          }
        : {};
    },
  };
}
