// A table's page. The game's web/drawing.js draws the table, and its web/controls.js
// makes it playable. That one exports `start(page)`, which gives:
//
//   begin()             called for each new position
//   position()          optional: the position to draw, while a move is being put together
//   addControls(felt)   adds controls to the drawn table, and returns { prompt, actions }
//   pause()             optional: { prompt, onContinue } if the position must stay until it is seen
//
// `page` has the current `position`, `ask` (null unless the person may move), `view` and `step`,
// and the functions below.

import { keepUncovered, uncover } from "../viewer/dock.js";
import { el, fill } from "../viewer/dom.js";
import { markArrivals, present } from "../viewer/motion.js";
import { ignoreDoubleClicks } from "./clicks.js";
import { connect } from "./connection.js";
import { nextSteps, result, scores } from "./ending.js";
import { hints } from "./hints.js";
import { panels } from "./panels.js";
import { button, sentence, textDrawer } from "./text.js";

const FRAME_MS = 700,
  MOTION_MS = 320;

const root = document.getElementById("table"),
  byId = (name) => document.getElementById(name);
const { table: first, bots, adviser } = JSON.parse(byId("start").textContent);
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
  pause = null,
  shownAt = 0;
let sending = false,
  unsent = false,
  pressed = false,
  redrawPending = false;
const remembered = new Map();
const drawText = textDrawer(drawing, () => table.scene.names);

const page = {
  appearance: drawing.appearance,
  holder: byId("holder"),
  redraw,
  showProblem,
  review: (draft) => server.review(draft),

  /** `move` may be a promise. It is sent until it arrives, after a reload too. */
  async send(move) {
    if (sending) return;
    sending = true;
    const { step } = page;
    await attempt(async () => {
      page.remember("move", { step, move: await move });
      await server.move(step, await move);
    });
    page.remember("move", null);
    sending = false;
    setUnsent(false);
  },

  /** Keeps the player's arrangement of their cards, and the like, in the browser. */
  remember(name, value) {
    remembered.set(name, value);
    try {
      localStorage.setItem(`${storage} ${name}`, JSON.stringify(value));
    } catch {
      // Storage is full or switched off, so it lasts only until a reload.
    }
  },

  recall(name) {
    if (remembered.has(name)) return remembered.get(name);
    try {
      return JSON.parse(localStorage.getItem(`${storage} ${name}`));
    } catch {
      return null;
    }
  },
};

const server = connect(first, root.dataset.token, {
  onChange,
  onRetry: () => setUnsent(sending),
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
const hint = hints(byId, adviser, server, page, drawText);
const input = game.start(page);

/** A move that may yet arrive cannot be taken back, so the table takes no other meanwhile. */
function setUnsent(now) {
  if (unsent === now) return;
  unsent = page.holder.inert = now;
  redraw();
}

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
  if (frames.length && !pause) return;
  if (fresh.finished !== known.finished) return show(fresh.step, fresh.scene.position);
  const summary = ({ seats, notices, rematch, error }) =>
    JSON.stringify([seats, notices, rematch, error]);
  if (summary(fresh) !== summary(known)) redraw();
}

function advance() {
  if (pause || !frames.length) return;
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
  advance();
}

function show(step, position) {
  const { names, you } = table.scene;
  Object.assign(page, {
    step,
    view: table.view,
    position: { ...position, names, you, payoffs: null, atTable: true },
  });
  pause = input.pause?.();
  page.ask = frames.length || pause ? null : table.ask;
  showProblem(null);
  hint.begin();
  input.begin();
  redraw(MOTION_MS);
  if (isOver()) showScores();
  else if ((page.ask || pause) && !pressed && !byId("invite").firstChild)
    uncover(page.holder, byId("dock"));
}

const isOver = () => table.finished && !frames.length;

/** As much of them as fits, from their top. */
function showScores() {
  const panel = fill(byId("scores"), scores(table, drawText.draw));
  uncover(panel, byId("dock"));
  if (panel.getBoundingClientRect().top < 0) panel.scrollIntoView();
}

function resume() {
  pause.onContinue();
  earlier = null;
  show(page.step, page.position);
  advance();
}

/** The dock's words and buttons. `controls` are the game's. */
function dockContents({ prompt, actions }) {
  if (isOver()) return [result(table), nextSteps(table, server, attempt)];
  if (unsent) return ["Your move is kept, and will be sent as soon as the server answers."];
  if (pause) return [pause.prompt, button("continue", "Continue", resume, { main: true })];
  if (page.ask) return [[el("b", {}, "Your turn. "), prompt], actions];
  return [waitingFor(), [actions, side.shortcut(table)]];
}

function waitingFor() {
  const { names, you } = table.scene,
    { turn } = page.position;
  if (turn === null) return "You are out. Waiting for the others…";
  if (names.length > 1 && table.seats[turn].kind === "open")
    return "Waiting for a friend to sit down…";
  return turn === you ? "One moment…" : `Waiting for ${names[turn]}…`;
}

function redraw(duration = 0) {
  // Replacing a button while it is pressed would lose the click.
  redrawPending = pressed;
  if (pressed) return;
  const over = isOver(),
    focused = document.activeElement?.dataset.key;
  const { names } = table.scene,
    payoffs = over && names.length > 1 ? table.seats.map((seat) => seat.payoff) : null;
  const felt = drawing.draw({ ...page.position, ...input.position?.(), names, payoffs });
  const [prompt, actions] = dockContents(input.addControls(felt));
  hint.outline(felt);
  if (earlier) markArrivals(drawing.draw(earlier), felt);
  present(page.holder, felt, duration);

  fill(byId("prompt"), prompt);
  fill(byId("actions"), actions);
  const told = table.scene.told.filter((move) => move.step <= page.step);
  fill(byId("latest"), told.length ? drawText.move(told.at(-1)) : "The cards are dealt.");
  fill(
    byId("moves"),
    told.reverse().map((move) => el("li", {}, drawText.move(move))),
  );
  side.show(table, over);
  Object.assign(root.dataset, {
    ask: pause ? "continue" : (page.ask ?? ""),
    step: page.step,
    over,
  });
  document.title = page.ask || (pause && table.ask) ? `Your turn · ${title}` : title;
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

// Several buttons lie between the hand and the one that sends the chosen cards.
page.holder.addEventListener("keydown", (event) => {
  const send = byId("actions").querySelector("[data-key=send]:enabled");
  if (event.key !== "Enter" || !send || !event.target.matches("[aria-pressed=true]")) return;
  event.preventDefault();
  send.click();
});
byId("show-rules").addEventListener("click", () => byId("rules").showModal());
ignoreDoubleClicks(root);
show(first.step, first.scene.position);
keepUncovered(page.holder, byId("dock"));
const kept = page.recall("move");
if (page.ask && kept?.step === first.step) page.send(kept.move);
