// Where a person has put the tiles: { table, rack }, each a list of rows of pieces.
// A layout is never changed, so undoing is going back to an older one.

export const cardsOf = (rows) => rows.map((row) => row.map((piece) => piece.card));

const pruned = (rows) => rows.filter((row) => row.length);

export function find(layout, id) {
  for (const area of ["table", "rack"]) {
    const row = layout[area].findIndex((pieces) => pieces.some((piece) => piece.id === id));
    if (row >= 0)
      return { area, row, index: layout[area][row].findIndex((piece) => piece.id === id) };
  }
  return null;
}

export function piecesWith(layout, ids) {
  return [...layout.table, ...layout.rack].flat().filter((piece) => ids.includes(piece.id));
}

/** With `row` null they make a new row, and with no `index` they go at the end. */
export function moved(layout, pieces, { area, row, index = Infinity }) {
  const others = (part) => part.filter((piece) => !pieces.includes(piece));
  const next = { table: layout.table.map(others), rack: layout.rack.map(others) },
    into = layout[area][row];
  if (into)
    next[area][row] = [...others(into.slice(0, index)), ...pieces, ...others(into.slice(index))];
  else next[area].push(pieces);
  return { table: pruned(next.table), rack: pruned(next.rack) };
}

/** Splits a row, so that this piece begins the second part. */
export function split(layout, id) {
  const { area, row, index } = find(layout, id),
    whole = layout[area][row];
  return {
    ...layout,
    [area]: pruned(layout[area].toSpliced(row, 1, whole.slice(0, index), whole.slice(index))),
  };
}

/** Arranges the table's rows as the server returned them: sorted, and perhaps split into sets. */
export function tidied(layout, reviewed) {
  const table = layout.table.flatMap((row, at) => {
    const left = [...row],
      take = (card) =>
        left.splice(
          left.findIndex((piece) => piece.card === card),
          1,
        )[0];
    return reviewed[at].map(({ tiles }) => tiles.map(take));
  });
  return { ...layout, table };
}
