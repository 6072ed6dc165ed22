// A turn is put together step by step. The server says what the chosen cards can do next.

import { drawChoice, hand } from "/static/tables/hand.js";
import { button, chip } from "/static/tables/text.js";
import { el } from "/static/viewer/dom.js";
import { term } from "/static/viewer/terms.js";
import { terms } from "./drawing.js";

export function start(page) {
  let steps = [],
    draft = null,
    choices = [],
    lastRequest = 0;
  const held = hand(page, () => (page.ask === "turn" ? review() : page.redraw()));

  /** Asks the server what can come next. `newSteps`, if given, replace the turn so far. */
  async function review(newSteps) {
    const number = ++lastRequest;
    choices = [];
    page.redraw();
    const answer = await page
      .review([newSteps ?? steps, newSteps ? [] : held.cards()])
      .catch((error) => ({ problem: error.message, marks: error.marks }));
    if (number !== lastRequest || !answer) return;
    page.showProblem(answer.problem, answer.marks);
    choices = answer.choices ?? [];
    if (newSteps && answer.position) {
      [steps, draft] = [newSteps, answer.position];
      page.remember("turn", { step: page.step, steps });
      held.setCards(draft.zones[`seat ${page.position.you}`], { most: Infinity });
    }
    page.redraw(newSteps ? 250 : 0);
  }

  function offer(step) {
    const [action, meld, card] = step,
      shown = (each) => [" ", chip(page.appearance(each))];
    const label =
      action === "meld"
        ? ["Lay", meld.map(shown)]
        : action === "add"
          ? ["Add", shown(card), ` to meld ${meld + 1}`]
          : ["Swap", shown(card), ` for the joker in meld ${meld + 1}`];
    return button(`step ${step}`, label, () => review([...steps, step]), { main: true });
  }

  function turn() {
    const cards = held.cards(),
      opened = (draft ?? page.position).facts.opened[page.position.you];
    return {
      prompt: opened
        ? "Choose cards to lay or add. End by discarding one."
        : [
            "Choose a first ",
            term("meld", terms.meld),
            ` worth ${page.view.opening}, or one card to discard.`,
          ],
      actions: [
        el(
          "div.choices.steady",
          {},
          choices.length
            ? choices.map(offer)
            : el("span.note", {}, "What the chosen cards can do appears here."),
        ),
        button("undo", "Undo", () => review(steps.slice(0, -1)), { enabled: steps.length > 0 }),
        button(
          "send",
          ["Discard", cards.length === 1 && held.chips()],
          () => page.send([steps, cards[0]]),
          { main: true, enabled: cards.length === 1 },
        ),
      ],
    };
  }

  return {
    position: () => draft,

    begin() {
      [steps, draft, choices] = [[], null, []];
      lastRequest++;
      held.setCards(undefined, { most: { start: 2, turn: Infinity }[page.ask] });
      const saved = page.recall("turn");
      if (page.ask === "turn" && saved?.step === page.step) review(saved.steps);
    },

    addControls(felt) {
      held.addControls(felt);
      if (page.ask === "draw")
        return drawChoice(page, felt, page.view.pile.at(-1), { stock: "stock", pile: "pile" });
      if (page.ask !== "start") return page.ask ? turn() : {};
      const send = button("send", ["Discard", held.chips()], () => page.send(held.cards()), {
        main: true,
        enabled: held.cards().length === 2,
      });
      return {
        prompt: "Start by choosing two cards to discard. The second goes on top.",
        actions: [send],
      };
    },
  };
}
