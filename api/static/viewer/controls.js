// The viewer's buttons, fields and keys. They call `actions`, and `update` shows them the state.

import { count, el, fill, picture } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const IN_LIST = { ArrowUp: "ArrowLeft", ArrowDown: "ArrowRight" };
const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4.5L8 12l7.5 7.5 1.8-1.8L11.6 12l5.7-5.7z",
  play: "M8 4.5v15L20 12z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8.5 4.5L16 12l-7.5 7.5-1.8-1.8 5.7-5.7-5.7-5.7z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};

const icon = (name) => picture(24, 24, `<path d="${ICONS[name]}"/>`);
const iconButton = (name, label, onclick) =>
  el(
    `button.icon.${name}`,
    { type: "button", "aria-label": label, title: label, onclick },
    icon(name),
  );
const button = (label, onclick) => el("button.quiet", { type: "button", onclick }, label);
const option = (value, text) => el("option", { value }, text);
const field = (label, input) => el("label.field", {}, el("span", {}, label), input);
// A disabled button would drop the keyboard's focus.
const setDisabled = (control, isDisabled) => control.setAttribute("aria-disabled", isDisabled);

export function controls(match, actions) {
  const { go, step } = actions;
  const seats = match.seatings[0].length,
    rotations = match.seatings.length;
  // At a table only a solitaire has rotations, and each is one player's game.
  const rotationWord = match.atTable ? "player" : "rotation";
  const chosen = (act) => ({ onchange: (event) => act(event.target.value) });

  const deal = el("input", {
    type: "number",
    min: 0,
    max: match.deals - 1,
    required: "",
    ...chosen(typedDeal),
  });
  const earlier = iconButton("back", "Previous deal", () => actions.stepDeal(-1));
  const later = iconButton("forward", "Next deal", () => actions.stepDeal(1));
  const rotation = el(
    "select",
    chosen((value) => go({ rotation: Number(value) })),
    match.seatings.map(([first], number) =>
      option(
        number,
        match.atTable
          ? match.bots[first]
          : `${number}: ${match.bots[first]}${seats > 1 ? " in seat 0" : ""}`,
      ),
    ),
  );
  const seat = el(
    "select",
    chosen((value) => go({ seat: value ? Number(value) : null })),
  );
  const follow = el(
    "select",
    chosen((value) => go({ bot: Number(value) })),
    match.bots.map((name, bot) =>
      option(
        bot,
        match.bots.indexOf(name) === match.bots.lastIndexOf(name) ? name : `${name} #${bot + 1}`,
      ),
    ),
  );
  const lostDeal = button("", toLostDeal);
  const compare = button("Side by side", actions.toggleCompare);
  const difference = button("First difference", actions.toDifference);
  const foul = button(`Next foul (${match.fouls.length})`, actions.toFoul);

  let shown,
    // A match opens at deal 0, which is no place in the list unless a link or this button chose it.
    isAmongLost = /[?#&]deal=/.test(location.href);
  const lostDeals = () => match.lost?.[shown.bot] ?? [];
  const lostIndex = () =>
    isAmongLost ? lostDeals().findIndex(([deal]) => deal === shown.deal) : -1;

  /** From the worst to the least bad, each in the rotation where the bot fell furthest behind. */
  function toLostDeal() {
    const [deal, rotation] = lostDeals()[lostIndex() + 1] ?? lostDeals()[0] ?? [];
    isAmongLost = true;
    if (deal !== undefined) go({ deal, rotation, bot: shown.bot, move: 0 });
  }

  function typedDeal(value) {
    if (!deal.reportValidity()) return;
    delete deal.dataset.shown;
    go({ deal: Number(value), move: 0 });
  }

  const first = iconButton("first", "First position", () => go({ move: 0 }));
  const back = iconButton("back", "Previous move", () => step(-1));
  const play = iconButton("play", "Play", actions.togglePlay);
  const forward = iconButton("forward", "Next move", () => step(1));
  const last = iconButton("last", "Last position", actions.toEnd);
  const scrubber = el("input", {
    type: "range",
    min: 0,
    "aria-label": "Move",
    oninput: () => go({ move: scrubber.valueAsNumber }),
  });
  const progress = el("span.progress");
  const speed = el(
    "select",
    { "aria-label": "Speed", ...chosen((value) => actions.setSpeed(Number(value))) },
    SPEEDS.map((times) => option(times, `${times}×`)),
  );
  speed.value = 1;

  function choose(select, index) {
    select.selectedIndex = Math.max(0, Math.min(index, select.length - 1));
    select.dispatchEvent(new Event("change"));
  }
  const cycle = (select) => choose(select, (select.selectedIndex + 1) % select.length);

  const keys = [
    [{ " ": "Space" }, "Play or pause", actions.togglePlay],
    [{ ArrowLeft: "←", ArrowRight: "→" }, "Previous or next move", step],
    [
      { Home: "Home", End: "End" },
      "First or last position",
      (direction) => (direction < 0 ? first : last).click(),
    ],
    [
      { "-": "−", "+": "+" },
      "Slower or faster",
      (direction) => choose(speed, speed.selectedIndex + direction),
    ],
    [{ "[": "[", "]": "]" }, "Previous or next deal", actions.stepDeal],
    [{ r: "R" }, `Next ${rotationWord}`, () => cycle(rotation)],
    [{ s: "S" }, "Next seat's knowledge", () => cycle(seat)],
    [{ c: "C" }, `All ${rotationWord}s side by side`, actions.toggleCompare],
    [{ b: "B" }, "Follow the next bot", () => cycle(follow)],
    [{ l: "L" }, "Next lost deal", toLostDeal],
    [{ f: "F" }, "Next foul", actions.toFoul],
  ];

  /** Returns whether the key was handled. A field or a button keeps the keys that it uses itself. */
  function press({ key, target, ctrlKey, metaKey, altKey }) {
    if (metaKey || ctrlKey !== altKey) return false; // Both at once is AltGr, which some keyboards need for [ and ].
    if (target.matches("select, textarea, input:not([type=range])")) return false;
    const inList = target.matches("[data-move]");
    if (key === " " && target.matches("button, summary") && !inList) return false;
    const name = (inList && IN_LIST[key]) || (key.length === 1 ? key.toLowerCase() : key);
    const [names, , act] = keys.find(([names]) => name in names) ?? [];
    act?.(Object.keys(names)[0] === name ? -1 : 1);
    return Boolean(act);
  }

  function update({ place, names, length, playing }) {
    // Playback must not overwrite a deal that is being typed.
    if (deal.dataset.shown !== String(place.deal)) deal.value = deal.dataset.shown = place.deal;
    setDisabled(earlier, actions.neighbour(-1) === undefined);
    setDisabled(later, actions.neighbour(1) === undefined);
    rotation.value = place.rotation;
    follow.value = place.bot;
    shown = place;
    const [at, lost] = [lostIndex() + 1, lostDeals().length];
    fill(lostDeal, `Next lost deal (${at ? `${at} of ` : ""}${lost})`).hidden = !lost;
    const choices = [
      "All hands",
      ...names.map((name, number) =>
        match.atTable
          ? `What player ${number + 1} knew (${name})`
          : `What seat ${number} knew${place.compare ? "" : ` (${name})`}`,
      ),
    ];
    if (seat.textContent !== choices.join(""))
      fill(
        seat,
        choices.map((text, at) => option(at ? at - 1 : "", text)),
      );
    seat.value = place.seat ?? "";
    compare.setAttribute("aria-pressed", place.compare);
    difference.hidden = !place.compare;

    for (const control of [first, back]) setDisabled(control, place.move === 0);
    for (const control of [forward, last]) setDisabled(control, place.move === length);
    const label = playing ? "Pause" : "Play";
    if (play.title !== label) {
      play.title = label;
      fill(play, icon(label.toLowerCase())).setAttribute("aria-label", label);
    }
    scrubber.max = length;
    scrubber.value = place.move;
    scrubber.setAttribute("aria-valuetext", `${place.move} of ${count(length, "move")}`);
    fill(progress, `${place.move} / ${length}`);
  }

  return {
    press,
    update,
    choosers: el(
      "div.choosers",
      {},
      el(
        "div.deals",
        {},
        field(`Deal (0 to ${(match.deals - 1).toLocaleString("en")})`, deal),
        earlier,
        later,
      ),
      rotations > 1 && field(match.atTable ? "Player" : "Rotation", rotation),
      seats > 1 && rotations > 1 && field("Follow", follow),
      seats > 1 && field("Show", seat),
      el(
        "div.switches",
        {},
        rotations > 1 && compare,
        difference,
        lostDeal,
        match.fouls.length > 0 && foul,
      ),
    ),
    transport: el(
      "div.transport",
      { role: "group", "aria-label": "Playback" },
      el("div.buttons", {}, first, back, play, forward, last),
      scrubber,
      progress,
      speed,
    ),
    help: el(
      "details.keys",
      {},
      el("summary", {}, "Keys"),
      el(
        "dl",
        {},
        keys.map(([names, meaning]) =>
          el(
            "div",
            {},
            el(
              "dt",
              {},
              Object.values(names).map((name) => el("kbd", {}, name)),
            ),
            el("dd", {}, meaning),
          ),
        ),
      ),
    ),
  };
}
