// The replay viewer: where in the match we are, and playing on from there.

import { END, readPlace, writePlace } from "./address.js";
import { board } from "./board.js";
import { controls } from "./controls.js";
import { el, fill } from "./dom.js";
import { firstDifference, unfold } from "./positions.js";

const MOVE_MS = 1100, FLIGHT_MS = 450;

/**
 * `load(deal, rotation)` promises a game, or fails with a sentence to show.
 * `mark` says which part of the address names the place: "?" or "#".
 */
export function startViewer(root, { match, drawing, load, mark }) {
  const addressed = () => readPlace(mark === "?" ? location.search : location.hash.slice(1), match);
  let place = addressed(), wanted = place, boards = [], timer = null, speed = 1;
  let games = new Map();

  const length = () => Math.max(0, ...boards.map(({ game }) => game.length));
  const chosen = () => boards.find(({ game }) => game.rotation === place.rotation);
  const scene = ({ deal, rotation, seat, compare }) => [deal, rotation, seat, compare].join();
  const step = (way) => go({ move: Math.max(0, wanted.move + way) });

  const panel = controls(match, {
    go, step, neighbour, togglePlay, toFoul, toDifference,
    toEnd: () => go({ move: END }),
    toggleCompare: () => go({ compare: !wanted.compare && match.seatings.length > 1 }),
    stepDeal: (way) => neighbour(way) !== undefined && go({ deal: neighbour(way), move: 0 }),
    setSpeed: (times) => (speed = times),
  });
  const notice = el("p.notice", { role: "status" }), tables = el("div.boards"), commands = el("div.commands");
  const spoken = el("div", { "aria-live": "polite" });
  const moves = el("div.moves", { role: "group", "aria-label": "Moves", onclick: pickMove });
  fill(root, panel.choosers, notice,
    el("div.stage", {}, el("div.playing", {}, tables, el("div.dock", {}, spoken, panel.transport)), el("div.ledger", {}, moves)),
    commands, panel.help);

  function pickMove({ target }) {
    const picked = target.closest("[data-move]");
    if (picked) go({ move: Number(picked.dataset.move) });
  }

  function neighbour(way) {
    if (match.included) return match.included[match.included.indexOf(wanted.deal) + way];
    const deal = wanted.deal + way;
    return deal >= 0 && deal < match.deals ? deal : undefined;
  }

  /** The foul at the end of this game if that is still ahead, or else the next in the match. */
  function toFoul() {
    const passed = place.move >= chosen().game.length;
    const ahead = ([deal, rotation]) => (deal - place.deal || rotation - place.rotation || (passed ? -1 : 1)) > 0;
    const foul = match.fouls.find(ahead) ?? match.fouls[0];
    if (foul) go({ deal: foul[0], rotation: foul[1], move: END });
  }

  function toDifference() {
    const move = firstDifference(boards.map(({ game }) => game), place.seat);
    if (move) go({ move });
    else fill(notice, "Every rotation of this deal has the same moves.");
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
  }

  function togglePlay() {
    if (timer) return go({});
    const advance = (move) => {
      timer = move < length() ? setTimeout(() => advance(move + 1), MOVE_MS / speed) : null;
      arrive({ ...place, move });
    };
    advance(place.move < length() ? place.move + 1 : 0);
  }

  /** Only the games of one deal are kept. */
  async function gamesAt({ deal, rotation, compare }) {
    const kept = games.has(deal) ? games.get(deal) : [];
    games = new Map([[deal, kept]]);
    const rotations = compare ? [...match.seatings.keys()] : [rotation];
    return Promise.all(rotations.map(async (number) => (kept[number] ??= unfold(await load(deal, number)))));
  }

  async function go(change) {
    pause();
    const target = (wanted = { ...wanted, ...change });
    if (boards.length && scene(target) === scene(place)) return arrive(target);
    root.setAttribute("aria-busy", true);
    const loaded = await gamesAt(target).catch((error) => error);
    if (wanted !== target) return;
    if (loaded instanceof Error) {
      if (boards.length) arrive(place);
      else if (match.included?.includes(target.deal) === false) await go({ deal: match.included[0], move: 0 });
      return fill(notice, loaded.message);
    }
    pause();
    place = target;
    setScene(loaded);
    arrive(target, false);
  }

  function setScene(loaded) {
    boards = loaded.map((game) => board(match, game, place.seat, drawing));
    root.classList.toggle("comparing", place.compare);
    fill(tables, boards.map(({ element }) => element));
    fill(spoken, !place.compare && chosen().caption);
    if (place.compare) for (const { element, caption } of boards) element.append(caption);
    fill(moves, chosen().moves());
    fill(commands, (chosen().game.commands ?? []).map(({ bot, command }) => [
      el("p", {}, "Run ", el("b", {}, match.bots[bot]), " through this deal on your own machine, where a debugger can stop it:"),
      el("pre", {}, command),
    ]));
  }

  function arrive(target, mayAnimate = true) {
    const move = Math.min(target.move, length());
    const duration = mayAnimate && Math.abs(move - place.move) === 1 ? FLIGHT_MS / Math.max(1, speed / 2) : 0;
    place = wanted = { ...target, move };
    root.removeAttribute("aria-busy");
    fill(notice);
    spoken.setAttribute("aria-live", timer ? "off" : "polite");
    for (const { show } of boards) show(move, duration);
    chosen().point(move);
    panel.update({ place, names: chosen().names, length: length(), playing: Boolean(timer) });
    writePlace(mark, place);
  }

  addEventListener("keydown", (event) => {
    const ours = event.target === document.body || root.contains(event.target);
    if (ours && boards.length && panel.press(event)) event.preventDefault();
  });
  if (mark === "#") addEventListener("hashchange", () => go(addressed()));
  go({});
}
