// One displayed game: its table, and its list of moves.

import { el, fill } from "./dom.js";
import { markArrivals, present } from "./motion.js";
import { narration } from "./narration.js";
import { positionAt } from "./positions.js";

export function board(match, game, you, drawing) {
  const text = narration(match, game, you, drawing);
  const round = el("span.note"),
    holder = el("div.holder"),
    caption = el("div.told"),
    sheet = el("div");
  // The sheet lies below the controls, and so off most screens.
  const toSheet = el(
    "button.to-sheet",
    { type: "button", onclick: () => sheet.scrollIntoView({ block: "nearest" }) },
    "How it was scored",
  );
  const title = el(
    "p.board-title",
    {},
    !match.atTable && el("b", {}, `Deal ${game.deal}, rotation ${game.rotation}`),
    round,
  );
  const draw = (move) =>
    drawing.draw({ ...positionAt(game, move, text.namesAt(move), you), atTable: match.atTable });
  let shown, width, list;

  function show(wanted, duration) {
    const move = Math.min(wanted, game.length);
    if (move === shown) return;
    shown = move;
    fill(caption, text.caption(move));
    fill(sheet, move === game.length && text.sheet());
    if (sheet.querySelector("table")) caption.querySelector(".result")?.append(" ", toSheet);
    if (!game.states.length) return fill(holder, el("div.felt.bare", {}, "No cards were dealt."));
    fill(round, game.states[move].round > 0 && `Round ${game.states[move].round}`);
    const drawn = draw(move);
    if (move > 0) markArrivals(draw(move - 1), drawn);
    // While a game plays the table only grows, so that the controls below it keep still.
    if (duration && width === holder.offsetWidth)
      drawn.style.minHeight = `${holder.offsetHeight}px`;
    present(holder, drawn, duration);
    width = holder.offsetWidth;
  }

  function moves() {
    list ??= el("ol", {}, text.items());
    return list;
  }

  /** Marks a move in the list, and scrolls the list, but never the page, to it. */
  function markCurrent(move) {
    const item = moves().children[Math.min(move, game.length)],
      pane = list.parentElement;
    const before = list.querySelector("[aria-current]"),
      now = item.firstChild;
    before?.removeAttribute("aria-current");
    before?.setAttribute("tabindex", -1);
    now.setAttribute("aria-current", "step");
    now.setAttribute("tabindex", 0);
    if (list.contains(document.activeElement)) now.focus({ preventScroll: true });
    const top = item.offsetTop - pane.scrollTop;
    if (top < 0 || top + item.offsetHeight > pane.clientHeight)
      pane.scrollTop = item.offsetTop - pane.clientHeight / 4;
  }

  return {
    game,
    names: text.names,
    element: el("div.board", {}, title, holder),
    caption,
    sheet,
    show,
    moves,
    markCurrent,
  };
}
