import { hand } from "/static/tables/hand.js";
import { button, chip } from "/static/tables/text.js";
import { el } from "/static/viewer/dom.js";
import { explained } from "./drawing.js";

const BIDS = {
  pass: ["Pass", "defend"],
  prise: ["Prise × 1", "take the dog"],
  garde: ["Garde × 2", "take the dog"],
  garde_sans: ["Garde sans × 4", "dog unseen, yours"],
  garde_contre: ["Garde contre × 6", "dog unseen, theirs"],
};

function playPrompt({ trick, legal, hand }) {
  const isFree = legal.length === hand.length;
  if (trick.length)
    return isFree
      ? "Choose any card to play."
      : "Play a bright card: follow suit, or else trump, and higher if you can.";
  return isFree
    ? "Choose a card to lead."
    : "Choose a card to lead. Of the called suit, only the called card may open play.";
}

export function start(page) {
  const held = hand(page);
  const offer = (label, move, main = true) =>
    button(`offer ${move}`, label, () => page.send(move), { main });
  const sendChosen = (label, enabled) =>
    button("send", label, () => page.send(held.cards()), { main: true, enabled });
  const questions = {
    bid: ({ legal }) => [
      ["Bid to be the ", explained("taker"), ". A higher bid multiplies what you win or lose."],
      legal.map((bid) =>
        offer([BIDS[bid][0], " ", el("small", {}, BIDS[bid][1])], bid, bid !== "pass"),
      ),
    ],
    call: ({ legal }) => [
      ["Call a card. Whoever holds it is your secret ", explained("partner"), "."],
      legal.map((card) => offer(["Call ", chip(page.appearance(card))], card)),
    ],
    discard: ({ dog }) => [
      [
        "The ",
        explained("dog"),
        ` is now in your hand. Choose ${dog.length} bright cards to set aside, which count for you. Kings and oudlers stay, and trumps if they can.`,
      ],
      [
        sendChosen(
          `Set aside ${held.cards().length} of ${dog.length}`,
          held.cards().length === dog.length,
        ),
      ],
    ],
    slam: () => [
      ["Will you announce a ", explained("slam"), ", a promise to take every trick? It is rare."],
      [offer("No slam", false), offer("Announce a slam", true, false)],
    ],
    handful: () => [
      [
        "You have enough trumps to show a ",
        explained("handful"),
        ". Choose those to show, if you wish.",
      ],
      [
        offer("Show none", null),
        sendChosen(`Show ${held.cards().length}`, held.cards().length > 0),
      ],
    ],
    play: (view) => [playPrompt(view), [held.sendButton("Play")]],
  };

  /** A bot sets its cards aside at once, so the dog would be gone before anyone had read it. */
  function isDogUnread() {
    const { zones, facts, round, you } = page.position;
    const wasShown = zones.discard.length > 0 || !zones.dog.includes(null);
    return wasShown && facts.taker !== you && round <= 1 && !page.recall("dog read");
  }

  return {
    pause: () =>
      isDogUnread() && {
        prompt: [
          "This is the ",
          explained("dog"),
          `, which goes to ${page.position.names[page.position.facts.taker]}.`,
        ],
        onContinue: () => page.remember("dog read", true),
      },

    position: () =>
      isDogUnread() && {
        round: 0,
        zones: { ...page.position.zones, dog: page.view.dog, discard: [] },
      },

    begin() {
      const { legal, dog, hand: cards } = page.view;
      const rules = {
        play: { most: 1 },
        discard: { most: dog.length },
        handful: { most: Infinity },
      }[page.ask];
      // A handful may count trumps that were set aside.
      const offered = page.ask === "handful" ? [...new Set([...cards, ...legal])] : cards;
      held.setCards(page.ask ? offered : undefined, rules && { ...rules, allowed: legal });
    },

    addControls(felt) {
      held.addControls(felt);
      const [prompt, actions] = questions[page.ask]?.(page.view) ?? [];
      return { prompt, actions };
    },
  };
}
