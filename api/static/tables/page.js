// A table's page. The viewer's module for the game draws the table, and the module in games/
// makes it playable. That one exports `start(desk)`, which gives:
//
//   begin()         a new position has come
//   position()      optional: the position to draw, while a move is being put together
//   furnish(felt)   adds controls to the drawing; gives { prompt, actions }
//
// `desk` has the current `position`, `ask` (null unless the person may move), `view` and `step`,
// and the functions below.

import { el, fill } from "../viewer/dom.js";
import { markArrivals, present } from "../viewer/motion.js";
import { link } from "./link.js";
import { panels } from "./panels.js";
import { sentence, wording } from "./words.js";

const FRAME_MS = 700, MOTION_MS = 320;

const root = document.getElementById("table"), part = (name) => document.getElementById(name);
const { table: first, bots } = JSON.parse(part("start").textContent);
const [drawing, game] = await Promise.all([import(`../viewer/games/${first.game}.js`), import(`./games/${first.game}.js`)]);
const storage = `cardhall table ${first.invitation} ${first.you}`, title = document.title;

let table = first, frames = [], earlier = null, timer = null, shownAt = 0;
let sending = false, pressed = false, overdue = false;
const words = wording(drawing.mentions, () => table.scene);

const desk = {
  look: drawing.look,
  holder: part("holder"),
  words: words.withCards,
  redraw,
  say,
  review: (draft) => server.review(draft),

  async send(move) {
    if (sending) return;
    sending = true;
    await attempt(() => server.move(move));
    sending = false;
  },

  /** How the person has arranged things is kept in the browser, which may refuse to keep it. */
  remember(name, value) {
    try {
      localStorage.setItem(`${storage} ${name}`, JSON.stringify(value));
    } catch {}
  },

  recall(name) {
    try {
      return JSON.parse(localStorage.getItem(`${storage} ${name}`));
    } catch {
      return null;
    }
  },
};

const server = link(first, root.dataset.token, {
  changed,
  trouble(message, lasting) {
    fill(part("trouble"), message && [sentence(message), " ", lasting && el("a", { href: location.href }, "Reload")]);
  },
});
const side = panels(part, server, bots, attempt);
const input = game.start(desk);

function say(problem) {
  fill(part("problem"), problem && words.withCards(sentence(problem)));
}

async function attempt(deed) {
  try {
    say(null);
    await deed();
  } catch (error) {
    say(error.message);
  }
}

/** Bots answer all at once, so their moves are shown one after another. */
function changed(fresh) {
  const known = table, ownMove = sending && !frames.length;
  table = fresh;
  if (fresh.step > known.step) {
    frames.push(...fresh.scene.frames.filter((frame) => frame.step > known.step), { step: fresh.step, position: fresh.scene.position });
    if (ownMove) shownAt = 0;
    return timer === null && advance();
  }
  if (frames.length) return;
  if (fresh.finished !== known.finished) return show(fresh.step, fresh.scene.position);
  const outline = ({ seats, notices, rematch, error }) => JSON.stringify([seats, notices, rematch, error]);
  if (outline(fresh) !== outline(known)) redraw();
}

function advance() {
  const wait = matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden ? 0 : shownAt + FRAME_MS - Date.now();
  timer = null;
  if (wait > 0) return void (timer = setTimeout(advance, wait));
  const { step, position } = frames.shift();
  earlier = desk.position;
  shownAt = Date.now();
  show(step, position);
  if (frames.length) advance();
}

function show(step, position) {
  const { names, you } = table.scene;
  Object.assign(desk, { step, view: table.view, ask: frames.length ? null : table.ask, position: { ...position, names, you, payoffs: null } });
  say(null);
  input.begin();
  redraw(MOTION_MS);
  if (desk.ask && !pressed && !part("invite").firstChild) uncoverHand();
}

/** On a small screen the dock may lie over the hand. */
function uncoverHand() {
  const covered = desk.holder.getBoundingClientRect().bottom - part("dock").getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, covered);
}

function redraw(duration = 0) {
  // Replacing what is under a finger would lose the tap.
  if ((overdue = pressed)) return;
  const over = table.finished && !frames.length, focused = document.activeElement?.dataset.key;
  const { names, you } = table.scene, payoffs = over && names.length > 1 ? table.seats.map((seat) => seat.payoff) : null;
  const felt = drawing.draw({ ...desk.position, ...input.position?.(), names, payoffs });
  const { prompt, actions = [] } = input.furnish(felt);
  if (earlier) markArrivals(drawing.draw(earlier), felt);
  present(desk.holder, felt, duration);

  const mover = desk.position.turn, whose = mover === you ? "One moment…" : `Waiting for ${names[mover]}…`;
  const empty = names.length > 1 && table.seats[mover]?.kind === "open";
  const waiting = over ? side.verdict(table) : mover === null ? "You are out. Waiting for the others…" : empty ? "Waiting for a friend to sit down…" : whose;
  fill(part("prompt"), desk.ask ? [el("b", {}, "Your turn. "), prompt] : waiting);
  fill(part("actions"), over ? side.endings(table) : actions);
  const told = table.scene.told.filter((move) => move.step <= desk.step).map(words.told);
  fill(part("latest"), told.at(-1)?.cloneNode(true) ?? "The cards are dealt.");
  fill(part("moves"), told.reverse().map((move) => el("li", {}, move)));
  side.show(table, over);
  Object.assign(root.dataset, { ask: desk.ask ?? "", step: desk.step, over });
  document.title = desk.ask ? `Your turn · ${title}` : title;
  if (focused) restoreFocus(focused);
}

function restoreFocus(key) {
  const wanted = [`[data-key="${CSS.escape(key)}"]:enabled`, ".near button.piece[tabindex='0']", "#actions :enabled"];
  wanted.map((selector) => root.querySelector(selector)).find(Boolean)?.focus({ preventScroll: true });
}

root.addEventListener("pointerdown", (event) => (pressed = event.button === 0 && Boolean(event.target.closest("button"))));
for (const name of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(name, () => setTimeout(() => {
    pressed = false;
    if (overdue) redraw();
  }));
}

show(first.step, first.scene.position);
