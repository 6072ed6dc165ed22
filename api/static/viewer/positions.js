// Turns a game's frames, which hold only what changed (referee/records/frames.py), into positions.

/** Gives the game its `states`: one for the deal, and one after each move. */
export function withStates(game) {
  let state = { zones: {}, seen: {}, facts: {} };
  const states = game.frames.map((frame) => {
    const zones = { ...state.zones };
    for (const [name, change] of Object.entries(frame.zones ?? {})) {
      if (change === null) delete zones[name];
      else zones[name] = (zones[name] ?? []).toSpliced(...change);
    }
    const seen = { ...state.seen, ...frame.seen },
      facts = { ...state.facts, ...frame.facts };
    const { turn = state.turn, round = state.round } = frame;
    state = { ...frame, turn, round, zones, seen, facts, mover: state.turn };
    return state;
  });
  return { ...game, states, length: Math.max(states.length - 1, 0) };
}

/** The position after `move` moves, as the seat `you` saw it. A null `you` sees everything. */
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
      Object.entries(zones).map(([name, cards]) => [
        name,
        knows(seen[name]) ? cards : cards.map(() => null),
      ]),
    ),
    facts: Object.fromEntries(
      Object.entries(facts).map(([name, [value, seats]]) => [name, knows(seats) ? value : null]),
    ),
  };
}

/** Which of a state's texts tells its move to the seat `you`. */
export function wordsKey({ mover, others }, you) {
  return you === null || you === mover || others === undefined ? "words" : "others";
}

/** The first move that is not the same in all these games, or 0 if there is none. */
export function firstDifference(games, you) {
  const played = games.filter((game) => game.states.length);
  for (let move = 1; played.some((game) => move <= game.length); move++) {
    const texts = played.map(({ states }) => states[move]?.[wordsKey(states[move], you)]);
    if (new Set(texts).size > 1) return move;
  }
  return 0;
}
