// A place in a match is { deal, rotation, move, bot, seat, compare }. The address always names it.
// `bot` is the one that the viewer follows. `seat` is its seat, or null to show all hands.

export const END = Infinity;

export function readPlace(query, match) {
  const given = new URLSearchParams(query);
  const number = (name, limit, otherwise) => {
    const text = given.get(name) ?? "";
    return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : otherwise;
  };
  const bot = number("bot", match.bots.length, match.followed ?? 0);
  const place = {
    deal: number("deal", match.deals, match.included?.[0] ?? 0),
    rotation: number("rotation", match.seatings.length, rotationOf(match, bot)),
    move: given.get("move") === "end" ? END : number("move", END, 0),
    seat: number("seat", match.seatings[0].length, null),
    compare: given.get("compare") === "1" && match.seatings.length > 1,
  };
  return moved(match, { bot }, place);
}

const rotationOf = (match, bot) =>
  Math.max(
    0,
    match.seatings.findIndex((seating) => seating.includes(bot)),
  );

/** In another rotation the bot stays, and the seat changes. Side by side, it is the seat that stays. */
export function moved(match, from, change) {
  const place = { ...from, ...change };
  // In a solitaire each rotation is one bot's game.
  if ("bot" in change && !match.seatings[place.rotation].includes(place.bot))
    place.rotation = rotationOf(match, place.bot);
  const seating = match.seatings[place.rotation];
  const keepsSeat = "seat" in change || (place.compare && !("bot" in change));
  if (place.seat !== null && keepsSeat) place.bot = seating[place.seat];
  if (!seating.includes(place.bot)) place.bot = seating[0];
  if (place.seat !== null) place.seat = seating.indexOf(place.bot);
  return place;
}

const PARTS = ["deal", "rotation", "move", "bot", "seat", "compare"];
let pending;

/** `separator` is "?" or "#". Debounced, since browsers limit how often the address may change. */
export function writePlace(separator, match, { deal, rotation, move, bot, seat, compare }) {
  const query = new URLSearchParams({ deal, rotation, move });
  if (seat !== null) query.set("seat", seat);
  else if (bot !== (match.followed ?? 0)) query.set("bot", bot);
  if (compare) query.set("compare", 1);
  if (separator === "?")
    for (const [name, value] of new URLSearchParams(location.search))
      if (!PARTS.includes(name)) query.set(name, value);
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", `${separator}${query}`), 120);
}
