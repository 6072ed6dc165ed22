// Turns a game's frames, which hold only what changed (referee/records/frames.py), into positions.

/** Gives the game its `states`: one for the deal, and one after each move. */
export function unfold(game) {
  let state = { zones: {}, seen: {}, facts: {} };
  const states = game.frames.map((frame) => {
    const zones = { ...state.zones };
    for (const [name, change] of Object.entries(frame.zones ?? {})) {
      if (change === null) delete zones[name];
      else (zones[name] = [...(zones[name] ?? [])]).splice(...change);
    }
    const seen = { ...state.seen, ...frame.seen }, facts = { ...state.facts, ...frame.facts };
    const { turn = state.turn, round = state.round } = frame;
    return (state = { ...frame, turn, round, zones, seen, facts, mover: state.turn });
  });
  return { ...game, states, length: Math.max(states.length - 1, 0) };
}

/** The position after `move` moves, as the seat `you` knew it; null knows all. */
export function positionAt(game, move, names, you) {
  const { zones, seen, facts, turn, round } = game.states[move];
  const knows = (seats) => you === null || seats.includes(you);
  const over = move === game.length;
  return {
    names,
    you,
    round,
    turn: over ? null : turn,
    payoffs: over && !game.fouls.some((foul) => foul.stage === "game") ? game.payoffs : null,
    zones: Object.fromEntries(
      Object.entries(zones).map(([name, cards]) => [name, knows(seen[name]) ? cards : cards.map(() => null)]),
    ),
    facts: Object.fromEntries(
      Object.entries(facts).map(([name, [value, seats]]) => [name, knows(seats) ? value : null]),
    ),
  };
}

export function wordsAt(game, move, you) {
  const { words, others, mover } = game.states[move];
  return you === null || you === mover ? words : others ?? words;
}

/** The first move that is not the same in all these games, or 0 if they never part. */
export function firstDifference(games, you) {
  const played = games.filter((game) => game.states.length);
  for (let move = 1; played.some((game) => move <= game.length); move++) {
    const told = played.map((game) => move <= game.length && wordsAt(game, move, you));
    if (new Set(told).size > 1) return move;
  }
  return 0;
}
