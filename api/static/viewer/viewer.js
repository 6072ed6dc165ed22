// The replay viewer: keeps the current place in the match, and plays the moves from there.

import { END, moved, readPlace, writePlace } from "./address.js";
import { board } from "./board.js";
import { controls } from "./controls.js";
import { uncover } from "./dock.js";
import { el, fill } from "./dom.js";
import { firstDifference, withStates } from "./positions.js";

const MOVE_MS = 1100,
  ANIMATION_MS = 450;

/**
 * `load(deal, rotation)` resolves to a game, or rejects with a message to show.
 * `separator` says which part of the address names the place: "?" or "#".
 * `onGame(game)` is told of each game that comes on the table.
 */
export function startViewer(root, { match, drawing, load, separator, onGame }) {
  const placeInAddress = () =>
    readPlace(separator === "?" ? location.search : location.hash.slice(1), match);
  let place = placeInAddress(),
    wanted = place,
    boards = [],
    timer = null,
    speed = 1;
  let games = new Map();

  const length = () => Math.max(0, ...boards.map(({ game }) => game.length));
  const chosen = () => boards.find(({ game }) => game.rotation === place.rotation);
  const boardsKey = ({ deal, rotation, bot, seat, compare }) =>
    [deal, rotation, bot, seat, compare].join();
  const step = (direction) => go({ move: Math.max(0, wanted.move + direction) });

  const panel = controls(match, {
    go,
    step,
    neighbour,
    togglePlay,
    toFoul,
    toDifference,
    toEnd: () => go({ move: END }),
    toggleCompare: () => go({ compare: !wanted.compare && match.seatings.length > 1 }),
    stepDeal: (direction) =>
      neighbour(direction) !== undefined && go({ deal: neighbour(direction), move: 0 }),
    setSpeed(times) {
      speed = times;
    },
  });
  const notice = el("p.notice", { role: "status" }),
    tables = el("div.boards"),
    commands = el("div.commands");
  const sheet = el("div");
  const announcement = el("div", { "aria-live": "polite" });
  const moves = el("div.moves", { role: "group", "aria-label": "Moves", onclick: pickMove });
  const dock = el("div.dock", {}, announcement, panel.transport);
  fill(
    root,
    panel.choosers,
    notice,
    el("div.stage", {}, el("div.playing", {}, tables, dock, sheet), el("div.ledger", {}, moves)),
    commands,
    panel.help,
  );

  function pickMove({ target }) {
    const picked = target.closest("[data-move]");
    if (picked) go({ move: Number(picked.dataset.move) });
  }

  function neighbour(direction) {
    if (match.included) return match.included[match.included.indexOf(wanted.deal) + direction];
    const deal = wanted.deal + direction;
    return deal >= 0 && deal < match.deals ? deal : undefined;
  }

  /** The foul at the end of this game if that is still ahead, or else the next in the match. */
  function toFoul() {
    const passed = place.move >= chosen().game.length;
    const ahead = ([deal, rotation]) =>
      (deal - place.deal || rotation - place.rotation || (passed ? -1 : 1)) > 0;
    const foul = match.fouls.find(ahead) ?? match.fouls[0];
    if (foul) go({ deal: foul[0], rotation: foul[1], move: END });
  }

  function toDifference() {
    const move = firstDifference(
      boards.map(({ game }) => game),
      place.seat,
    );
    if (move) go({ move });
    else
      fill(
        notice,
        match.atTable
          ? "Everyone made the same moves."
          : "Every rotation of this deal has the same moves.",
      );
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
  }

  function togglePlay() {
    if (timer) return go({});
    const advance = (move) => {
      timer = move < length() ? setTimeout(() => advance(move + 1), MOVE_MS / speed) : null;
      showPlace({ ...place, move });
    };
    advance(place.move < length() ? place.move + 1 : 0);
  }

  /** Only the games of one deal are kept. */
  async function gamesAt({ deal, rotation, compare }) {
    const kept = games.has(deal) ? games.get(deal) : [];
    games = new Map([[deal, kept]]);
    const rotations = compare ? [...match.seatings.keys()] : [rotation];
    return Promise.all(
      rotations.map(async (number) => {
        kept[number] ??= withStates(await load(deal, number));
        return kept[number];
      }),
    );
  }

  async function go(change) {
    pause();
    wanted = moved(match, wanted, change);
    const target = wanted;
    if (boards.length && boardsKey(target) === boardsKey(place)) return showPlace(target);
    root.setAttribute("aria-busy", true);
    const loaded = await gamesAt(target).catch((error) => error);
    if (wanted !== target) return;
    if (loaded instanceof Error) {
      if (boards.length) showPlace(place);
      else if (match.included?.includes(target.deal) === false)
        await go({ deal: match.included[0], move: 0 });
      return fill(notice, loaded.message);
    }
    pause();
    place = target;
    setBoards(loaded);
    showPlace(target, false);
  }

  function setBoards(loaded) {
    const near = match.seatings[place.rotation].indexOf(place.bot);
    const draw = (position) => drawing.draw({ ...position, near });
    boards = loaded.map((game) => board(match, game, place.seat, { ...drawing, draw }));
    onGame?.(chosen().game);
    root.classList.toggle("comparing", place.compare);
    fill(
      tables,
      boards.map(({ element }) => element),
    );
    fill(announcement, !place.compare && chosen().caption);
    if (place.compare) for (const { element, caption } of boards) element.append(caption);
    fill(moves, chosen().moves());
    fill(sheet, chosen().sheet);
    fill(
      commands,
      (chosen().game.commands ?? []).map(({ bot, command }) => [
        el(
          "p",
          {},
          "Run ",
          el("b", {}, match.bots[bot]),
          " through this deal on your own machine, where a debugger can stop it:",
        ),
        el("pre", {}, command),
      ]),
    );
  }

  function showPlace(target, mayAnimate = true) {
    const move = Math.min(target.move, length());
    const duration =
      mayAnimate && Math.abs(move - place.move) === 1 ? ANIMATION_MS / Math.max(1, speed / 2) : 0;
    place = wanted = { ...target, move };
    root.removeAttribute("aria-busy");
    fill(notice);
    announcement.setAttribute("aria-live", timer ? "off" : "polite");
    for (const { show } of boards) show(move, duration);
    chosen().markCurrent(move);
    panel.update({ place, names: chosen().names, length: length(), playing: Boolean(timer) });
    writePlace(separator, match, place);
  }

  addEventListener("keydown", (event) => {
    const ours = event.target === document.body || root.contains(event.target);
    if (ours && boards.length && panel.press(event)) event.preventDefault();
  });
  if (separator === "#") addEventListener("hashchange", () => go(placeInAddress()));
  go({}).then(() => boards.length && scrollY === 0 && uncover(boards[0].element, dock));
}
