import { hand } from "/static/tables/hand.js";
import { button, chip } from "/static/tables/text.js";

const BIDS = {
  pass: "Pass",
  prise: "Prise",
  garde: "Garde",
  garde_sans: "Garde sans",
  garde_contre: "Garde contre",
};

export function start(page) {
  const held = hand(page);
  const offer = (label, move, main = true) =>
    button(`offer ${move}`, label, () => page.send(move), { main });
  const sendChosen = (label, enabled) =>
    button("send", label, () => page.send(held.cards()), { main: true, enabled });
  const questions = {
    bid: ({ legal }) => [
      "Bid for the contract, or pass.",
      legal.map((bid) => offer(BIDS[bid], bid, bid !== "pass")),
    ],
    call: ({ legal }) => [
      "Call a card. Whoever holds it is your partner.",
      legal.map((card) => offer(["Call ", chip(page.appearance(card))], card)),
    ],
    discard: ({ dog }) => [
      `The dog is now in your hand. Choose ${dog.length} cards to set aside.`,
      [
        sendChosen(
          `Set aside ${held.cards().length} of ${dog.length}`,
          held.cards().length === dog.length,
        ),
      ],
    ],
    slam: () => [
      "Will you promise to take every trick?",
      [offer("No slam", false), offer("Announce a slam", true, false)],
    ],
    handful: () => [
      "You have enough trumps to show a handful. Choose those to show, if you wish.",
      [
        offer("Show none", null),
        sendChosen(`Show ${held.cards().length}`, held.cards().length > 0),
      ],
    ],
    play: ({ trick }) => [
      trick.length ? "Choose one of the bright cards to play." : "Choose a card to lead.",
      [held.sendButton("Play")],
    ],
  };

  return {
    begin() {
      const { legal, dog, hand: cards } = page.view;
      const rules = {
        play: { most: 1, confirm: page.send },
        discard: { most: dog.length },
        handful: { most: Infinity },
      }[page.ask];
      // A handful may count trumps that were set aside.
      const offered = page.ask === "handful" ? [...new Set([...cards, ...legal])] : cards;
      held.setCards(page.ask ? offered : undefined, rules && { ...rules, allowed: legal });
    },

    addControls(felt) {
      held.addControls(felt);
      const { you, names } = page.position;
      for (const label of felt.querySelectorAll(".trick [data-seat]")) {
        const seat = Number(label.dataset.seat);
        label.textContent = seat === you ? "You" : names[seat].replace("house:", "");
      }
      const [prompt, actions] = questions[page.ask]?.(page.view) ?? [];
      return { prompt, actions };
    },
  };
}
