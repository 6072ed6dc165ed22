import { hand } from "../hand.js";
import { button, chip } from "../words.js";

const BIDS = { pass: "Pass", prise: "Prise", garde: "Garde", garde_sans: "Garde sans", garde_contre: "Garde contre" };

export function start(desk) {
  const held = hand(desk);
  const offer = (label, move, main = true) => button(`offer ${move}`, label, () => desk.send(move), { main });
  const sendChosen = (label, enabled) => button("send", label, () => desk.send(held.cards()), { main: true, enabled });
  const questions = {
    bid: ({ legal }) => ["Bid for the contract, or pass.", legal.map((bid) => offer(BIDS[bid], bid, bid !== "pass"))],
    call: ({ legal }) => ["Call a card. Whoever holds it is your partner.", legal.map((card) => offer(["Call ", chip(desk.look(card))], card))],
    discard: ({ dog }) => [
      `The dog is now in your hand. Choose ${dog.length} cards to set aside.`,
      [sendChosen(`Set aside ${held.cards().length} of ${dog.length}`, held.cards().length === dog.length)],
    ],
    slam: () => ["Will you promise to take every trick?", [offer("No slam", false), offer("Announce a slam", true, false)]],
    handful: () => [
      "You have enough trumps to show a handful. Choose those to show, if you wish.",
      [offer("Show none", null), sendChosen(`Show ${held.cards().length}`, held.cards().length > 0)],
    ],
    play: ({ trick }) => [trick.length ? "Choose one of the bright cards to play." : "Choose a card to lead.", [held.sendButton("Play")]],
  };

  return {
    begin() {
      const { legal, dog, hand: cards } = desk.view;
      const rules = { play: { most: 1, confirm: desk.send }, discard: { most: dog.length }, handful: { most: Infinity } }[desk.ask];
      // A handful may count trumps that were set aside.
      const offered = desk.ask === "handful" ? [...new Set([...cards, ...legal])] : cards;
      held.hold(desk.ask ? offered : undefined, rules && { ...rules, allowed: legal });
    },

    furnish(felt) {
      held.furnish(felt);
      for (const caption of felt.querySelectorAll(".trick .caption")) {
        const label = caption.firstElementChild ?? caption;
        label.textContent = label.textContent.replace(/Seat (\d)/, (_, seat) => (Number(seat) === desk.position.you ? "You" : desk.position.names[seat].replace("house:", "")));
      }
      const [prompt, actions] = questions[desk.ask]?.(desk.view) ?? [];
      return { prompt, actions };
    },
  };
}
