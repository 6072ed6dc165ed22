// A turn is put together step by step. The server says what the chosen cards can do next.

import { el } from "../../viewer/dom.js";
import { drawChoice, hand } from "../hand.js";
import { button, chip } from "../words.js";

export function start(desk) {
  let steps = [], draft = null, choices = [], asked = 0;
  const held = hand(desk, () => (desk.ask === "turn" ? review() : desk.redraw()));

  /** With `newSteps`, the turn so far becomes those. */
  async function review(newSteps) {
    const number = ++asked;
    choices = [];
    desk.redraw();
    const answer = await desk.review([newSteps ?? steps, newSteps ? [] : held.cards()]).catch((error) => ({ problem: error.message }));
    if (number !== asked) return;
    desk.say(answer.problem);
    choices = answer.choices ?? [];
    if (newSteps && answer.position) {
      [steps, draft] = [newSteps, answer.position];
      desk.remember("turn", { step: desk.step, steps });
      held.hold(draft.zones[`seat ${desk.position.you}`], { most: Infinity });
    }
    desk.redraw(newSteps ? 250 : 0);
  }

  function offer(step) {
    const [action, meld, card] = step, shown = (each) => [" ", chip(desk.look(each))];
    const label = action === "meld" ? ["Lay", meld.map(shown)] : action === "add" ? ["Add", shown(card), ` to meld ${meld}`] : ["Swap", shown(card), ` for the joker in meld ${meld}`];
    return button(`step ${step}`, label, () => review([...steps, step]), { main: true });
  }

  function turn() {
    const cards = held.cards(), opened = (draft ?? desk.position).facts.opened[desk.position.you];
    return {
      prompt: opened ? "Choose cards to lay or add. End by discarding one." : "Choose a first meld worth 30, or one card to discard.",
      actions: [
        choices.length > 0 && el("div.choices", {}, choices.map(offer)),
        button("undo", "Undo", () => review(steps.slice(0, -1)), { enabled: steps.length > 0 }),
        button("send", ["Discard", cards.length === 1 && held.chips()], () => desk.send([steps, cards[0]]), { main: true, enabled: cards.length === 1 }),
      ],
    };
  }

  return {
    position: () => draft,

    begin() {
      [steps, draft, choices] = [[], null, []];
      asked++;
      held.hold(undefined, { most: { start: 2, turn: Infinity }[desk.ask] });
      const saved = desk.recall("turn");
      if (desk.ask === "turn" && saved?.step === desk.step) review(saved.steps);
    },

    furnish(felt) {
      held.furnish(felt);
      if (desk.ask === "draw") return drawChoice(desk, felt, desk.view.pile.at(-1), { stock: "stock", pile: "pile" });
      if (desk.ask !== "start") return desk.ask ? turn() : {};
      const send = button("send", ["Discard", held.chips()], () => desk.send(held.cards()), { main: true, enabled: held.cards().length === 2 });
      return { prompt: "Start by choosing two cards to discard. The second goes on top.", actions: [send] };
    },
  };
}
