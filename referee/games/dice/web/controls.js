import { hand } from "/static/tables/hand.js";
import { button } from "/static/tables/text.js";

export function start(page) {
  const held = hand(page);
  const rules = { discard: { most: 1 }, meld: { most: Infinity } };
  return {
    begin: () => held.setCards(undefined, rules[page.ask]),

    addControls(felt) {
      held.addControls(felt);
      if (!page.ask) return {};
      const round = `Round ${page.view.round}: `,
        last = page.view.deck_size === 0;
      if (page.ask === "discard")
        return {
          prompt: `${round}choose one card to discard.`,
          actions: [held.sendButton("Discard")],
        };
      return {
        prompt: `${round}choose cards of one rank, or a run of one suit, to lay down.${last ? " This is your last chance to." : ""}`,
        actions: [
          button("meld", ["Lay down", held.chips()], () => page.send(held.cards()), {
            main: true,
            enabled: held.cards().length > 0,
          }),
          button("stop", last ? "End the round" : "Roll again", () => page.send(null)),
        ],
      };
    },
  };
}
