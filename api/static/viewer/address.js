// A place in a match is { deal, rotation, move, seat, compare }. The address always names it.

export const END = Infinity;

export function readPlace(query, match) {
  const given = new URLSearchParams(query);
  const number = (name, limit, otherwise) => {
    const text = given.get(name) ?? "";
    return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : otherwise;
  };
  return {
    deal: number("deal", match.deals, match.included?.[0] ?? 0),
    rotation: number("rotation", match.seatings.length, 0),
    move: given.get("move") === "end" ? END : number("move", END, 0),
    seat: number("seat", match.seatings[0].length, null),
    compare: given.get("compare") === "1" && match.seatings.length > 1,
  };
}

let pending;

/** `separator` is "?" or "#". Debounced, since browsers limit how often the address may change. */
export function writePlace(separator, { deal, rotation, move, seat, compare }) {
  const query = new URLSearchParams({ deal, rotation, move });
  if (seat !== null) query.set("seat", seat);
  if (compare) query.set("compare", 1);
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", `${separator}${query}`), 120);
}
