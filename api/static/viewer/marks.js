// The server says where a sentence names cards, seats, indexes and terms (referee/narration.py).

/**
 * The text in pieces, with `draw[kind](value, words)` in the place of each mark.
 * A mark is [start, end, kind, value]. One of a kind that `draw` lacks stays as its words.
 */
export function drawMarks(text, marks, draw) {
  const characters = [...text]; // Python counts code points, and JavaScript's indexes do not.
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let done = 0;
  for (const [start, end, kind, value] of marks ?? []) {
    const words = between(start, end);
    pieces.push(between(done, start), draw[kind]?.(value, words) ?? words);
    done = end;
  }
  return [...pieces, between(done)];
}
