// The Hint button, which shows what a house bot would do and outlines those cards in the hand.

import { fill } from "../viewer/dom.js";

const ASK_AGAIN_MS = 400,
  PATIENCE_MS = 30000;

export function hints(byId, adviser, server, page, drawText) {
  const button = byId("ask-hint"),
    text = byId("hint");
  let asked = null,
    cards = [];

  async function waitForHint(request) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end && asked === request; ) {
      const { hint } = await server.hint(page.step);
      if (hint) return hint;
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    }
    throw new Error("The server is too busy for a hint. Try again.");
  }

  async function ask() {
    if (asked) return;
    const request = {};
    asked = request;
    fill(text, `Asking house:${adviser}…`);
    const hint = await waitForHint(request).catch((error) => error);
    if (asked !== request) return;
    asked = null;
    if (hint instanceof Error) return fill(text, drawText.problem(hint.message));
    cards = (hint.cards ?? []).map(String);
    fill(text, `In your place, house:${adviser} `, drawText.marked(hint), ".");
    page.redraw();
  }

  button.hidden = !adviser;
  button.addEventListener("click", ask);
  return {
    begin() {
      [asked, cards] = [null, []];
      fill(text);
      button.disabled = !page.ask;
    },

    outline(felt) {
      const pieces = [...felt.querySelectorAll(".near .piece")];
      for (const card of cards)
        pieces
          .find((piece) => piece.dataset.card === card && !piece.matches(".hinted"))
          ?.classList.add("hinted");
    },
  };
}
