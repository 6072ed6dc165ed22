// A table's page. The game's web/drawing.js draws the table, and its web/controls.js
// makes it playable. That one exports `start(page)`, which gives:
//
//   begin()             called for each new position
//   position()          optional: the position to draw, while a move is being put together
//   addControls(felt)   adds controls to the drawn table, and returns { prompt, actions }
//
// `page` has the current `position`, `ask` (null unless the person may move), `view` and `step`,
// and the functions below.

import { el, fill } from "../viewer/dom.js";
import { markArrivals, present } from "../viewer/motion.js";
import { connect } from "./connection.js";
import { panels } from "./panels.js";
import { sentence, textDrawer } from "./text.js";

const FRAME_MS = 700,
  MOTION_MS = 320;

const root = document.getElementById("table"),
  byId = (name) => document.getElementById(name);
const { table: first, bots } = JSON.parse(byId("start").textContent);
const [drawing, game] = await Promise.all([
  import(`/games/${first.game}/web/drawing.js`),
  import(`/games/${first.game}/web/controls.js`),
]);
const storage = `cardhall table ${first.invitation} ${first.you}`,
  title = document.title;

let table = first,
  frames = [],
  earlier = null,
  timer = null,
  shownAt = 0;
let sending = false,
  pressed = false,
  redrawPending = false;
const drawText = textDrawer(drawing.appearance, () => table.scene.names);

const page = {
  appearance: drawing.appearance,
  holder: byId("holder"),
  redraw,
  showProblem,
  review: (draft) => server.review(draft),

  async send(move) {
    if (sending) return;
    sending = true;
    await attempt(() => server.move(move));
    sending = false;
  },

  /** Keeps the player's arrangement of their cards in the browser. */
  remember(name, value) {
    try {
      localStorage.setItem(`${storage} ${name}`, JSON.stringify(value));
    } catch {
      // Storage is full or switched off, so the arrangement lasts only until a reload.
    }
  },

  recall(name) {
    try {
      return JSON.parse(localStorage.getItem(`${storage} ${name}`));
    } catch {
      return null;
    }
  },
};

const server = connect(first, root.dataset.token, {
  onChange,
  onError(message, isPermanent) {
    fill(
      byId("trouble"),
      message && [
        sentence(message),
        " ",
        isPermanent && el("a", { href: location.href }, "Reload"),
      ],
    );
  },
});
const side = panels(byId, server, bots, attempt);
const input = game.start(page);

function showProblem(problem, marks) {
  fill(byId("problem"), problem && drawText.problem(problem, marks));
}

async function attempt(action) {
  try {
    showProblem(null);
    await action();
  } catch (error) {
    showProblem(error.message, error.marks);
  }
}

/** Bots answer all at once, so their moves are shown one after another. */
function onChange(fresh) {
  const known = table,
    ownMove = sending && !frames.length;
  table = fresh;
  if (fresh.step > known.step) {
    frames.push(...fresh.scene.frames.filter((frame) => frame.step > known.step), {
      step: fresh.step,
      position: fresh.scene.position,
    });
    if (ownMove) shownAt = 0;
    return timer === null && advance();
  }
  if (frames.length) return;
  if (fresh.finished !== known.finished) return show(fresh.step, fresh.scene.position);
  const summary = ({ seats, notices, rematch, error }) =>
    JSON.stringify([seats, notices, rematch, error]);
  if (summary(fresh) !== summary(known)) redraw();
}

function advance() {
  const wait =
    matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden
      ? 0
      : shownAt + FRAME_MS - Date.now();
  timer = null;
  if (wait > 0) {
    timer = setTimeout(advance, wait);
    return;
  }
  const { step, position } = frames.shift();
  earlier = page.position;
  shownAt = Date.now();
  show(step, position);
  if (frames.length) advance();
}

function show(step, position) {
  const { names, you } = table.scene;
  Object.assign(page, {
    step,
    view: table.view,
    ask: frames.length ? null : table.ask,
    position: { ...position, names, you, payoffs: null },
  });
  showProblem(null);
  input.begin();
  redraw(MOTION_MS);
  if (page.ask && !pressed && !byId("invite").firstChild) uncoverHand();
}

/** On a small screen the dock may lie over the hand. */
function uncoverHand() {
  const covered =
    page.holder.getBoundingClientRect().bottom - byId("dock").getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, covered);
}

function redraw(duration = 0) {
  // Replacing a button while it is pressed would lose the click.
  redrawPending = pressed;
  if (pressed) return;
  const over = table.finished && !frames.length,
    focused = document.activeElement?.dataset.key;
  const { names, you } = table.scene,
    payoffs = over && names.length > 1 ? table.seats.map((seat) => seat.payoff) : null;
  const felt = drawing.draw({ ...page.position, ...input.position?.(), names, payoffs });
  const { prompt, actions = [] } = input.addControls(felt);
  if (earlier) markArrivals(drawing.draw(earlier), felt);
  present(page.holder, felt, duration);

  const mover = page.position.turn,
    whose = mover === you ? "One moment…" : `Waiting for ${names[mover]}…`;
  const empty = names.length > 1 && table.seats[mover]?.kind === "open";
  const waiting = over
    ? side.result(table)
    : mover === null
      ? "You are out. Waiting for the others…"
      : empty
        ? "Waiting for a friend to sit down…"
        : whose;
  fill(byId("prompt"), page.ask ? [el("b", {}, "Your turn. "), prompt] : waiting);
  fill(byId("actions"), over ? side.nextSteps(table) : actions);
  const told = table.scene.told.filter((move) => move.step <= page.step).map(drawText.move);
  fill(byId("latest"), told.at(-1)?.cloneNode(true) ?? "The cards are dealt.");
  fill(
    byId("moves"),
    told.reverse().map((move) => el("li", {}, move)),
  );
  side.show(table, over);
  Object.assign(root.dataset, { ask: page.ask ?? "", step: page.step, over });
  document.title = page.ask ? `Your turn · ${title}` : title;
  if (focused) restoreFocus(focused);
}

function restoreFocus(key) {
  const wanted = [
    `[data-key="${CSS.escape(key)}"]:enabled`,
    ".near button.piece[tabindex='0']",
    "#actions :enabled",
  ];
  wanted
    .map((selector) => root.querySelector(selector))
    .find(Boolean)
    ?.focus({ preventScroll: true });
}

root.addEventListener("pointerdown", (event) => {
  pressed = event.button === 0 && Boolean(event.target.closest("button"));
});
for (const name of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(name, () =>
    setTimeout(() => {
      pressed = false;
      if (redrawPending) redraw();
    }),
  );
}

show(first.step, first.scene.position);
