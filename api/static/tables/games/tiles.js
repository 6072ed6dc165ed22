// The rack can be arranged at any time, and the table on one's turn. The server marks the rows.

import { count, el, fill } from "../../viewer/dom.js";
import { numbered } from "../../viewer/kit.js";
import { SORTS, handle, newPiece, oneTabStop, pieceButton, reconcile } from "../handling.js";
import { cardsOf, find, moved, piecesWith, split, tidied } from "../layout.js";
import { button } from "../words.js";

export function start(desk) {
  /** `home` is the last layout with the table as the turn found it. */
  let layout, home, past = [], chosen = [], verdict = null;
  const marks = new Map(), markOf = (row) => marks.get(String(cardsOf([row])));
  const isSet = (row) => markOf(row)?.value > 0;
  const untouched = () => JSON.stringify(cardsOf(layout.table)) === JSON.stringify(cardsOf(home.table));
  const order = (ids) => piecesWith(layout, ids);

  function adopt(next) {
    layout = next;
    if (untouched() && layout.table.flat().every((piece) => piece.old)) home = layout;
    desk.remember("layout", { step: desk.step, layout, rack: cardsOf(home.rack) });
  }

  function change(next, undoable = true) {
    if (undoable) past.push(layout);
    chosen = [];
    adopt(next);
    desk.say(null);
    desk.redraw(150);
    review();
  }

  async function review() {
    const sent = layout;
    if (desk.position.turn === null) return;
    // Marks are only advice: without them the move can still be sent.
    const answer = await desk.review([cardsOf(sent.table), cardsOf(sent.rack)]).catch(() => null);
    if (!answer || layout !== sent) return;
    for (const mark of [...answer.table.flat(), ...answer.rack]) marks.set(String(mark.tiles), mark);
    adopt(tidied(layout, answer.table));
    verdict = { ...answer, layout };
    desk.redraw(150);
  }

  function put(pieces, target) {
    if (!desk.ask && (target.area === "table" || pieces.some((piece) => piece.old))) return desk.say("the table can be changed only on your turn");
    if (target.area === "rack" && pieces.some((piece) => piece.old)) return desk.say("a tile that was on the table stays on the table");
    if (pieces.length) change(moved(layout, pieces, target));
  }

  /** A row's grip has the id "AREA ROW". */
  function gripped(id) {
    const [area, row] = id.split(" ");
    return { area, row: Number(row), ids: layout[area][row].map((piece) => piece.id) };
  }

  handle(desk.holder, {
    drop: (ids, target) => put(order(ids), target),
    carried(id, withRest) {
      if (typeof id === "string") return gripped(id).ids;
      const { area, row, index } = find(layout, id);
      return chosen.includes(id) ? chosen : withRest ? layout[area][row].slice(index).map((piece) => piece.id) : [id];
    },
    nudge(id, by) {
      const at = find(layout, id);
      if (at) put(order([id]), { ...at, index: by < 0 ? Math.max(at.index - 1, 0) : at.index + 2 });
    },
    tap(id) {
      const grip = typeof id === "string" && gripped(id);
      if (grip && chosen.some((each) => !grip.ids.includes(each))) return put(order(chosen), grip);
      if (grip) chosen = chosen.length === grip.ids.length ? [] : grip.ids;
      else chosen = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
      desk.redraw();
    },
  });

  function sortBy(name) {
    const built = layout.rack.filter(isSet), loose = layout.rack.filter((row) => !isSet(row)).flat();
    change({ ...layout, rack: [loose.sort(SORTS[name](desk.look)), ...built].filter((row) => row.length) });
  }

  function drawRow(area, row, number) {
    const mark = markOf(row), broken = area === "table" && mark?.value === 0, names = row.map(({ card }) => desk.look(card).name).join(", ");
    const receives = chosen.some((id) => !row.some((piece) => piece.id === id)) && (desk.ask || area === "rack");
    const label = `${receives ? "Add to" : "Choose"} ${names}${broken ? `. Not a set: ${mark.flaw}` : ""}`;
    const grip = el(`button.grip.${receives ? "receives" : ""}`, { type: "button", tabindex: -1, "data-id": `${area} ${number}`, "data-key": `${area} ${number}`, "aria-label": label },
      receives ? "+" : broken ? "!" : area === "rack" && isSet(row) ? "✓" : "⋮");
    const pieces = row.map((piece) => pieceButton(piece, desk.look(piece.card), { chosen: chosen.includes(piece.id), classes: area === "table" && !piece.old ? "laid" : "" }));
    const state = broken ? "broken" : area === "rack" && isSet(row) ? "ready" : "";
    return el(`div.set.${state}`, { "data-row": number, title: broken && mark.flaw }, grip,
      el("div.fan", { "data-place": area === "table" ? "sets" : `seat ${desk.position.you}` }, pieces));
  }

  function drawArea(area, element, label) {
    const open = desk.ask || area === "rack";
    const fresh = button(`new ${area}`, label, () => put(order(chosen).sort(SORTS.rank(desk.look)), { area, row: null }), { enabled: open && chosen.length > 0 });
    fresh.classList.add("fresh");
    element.dataset.area = area;
    oneTabStop(fill(element, layout[area].map((row, number) => drawRow(area, row, number)), open ? fresh : !layout.table.length && el("span.caption", {}, "No sets yet")));
    return element;
  }

  function prompt() {
    const current = verdict?.layout === layout ? verdict : null, opening = verdict?.opening;
    const tally = opening && el("b.opening", {}, ` First play: ${opening.value} of ${opening.needed} points.`);
    const flaw = layout.table.map(markOf).find((mark) => mark?.flaw)?.flaw;
    if (untouched()) return [chosen.length ? "Press New set, or + on a set." : `Drag or tap tiles to lay them, or ${desk.view.pool_size ? "draw" : "pass"}.`, tally];
    return [flaw ? `The marked set is not finished: ${flaw}.` : current && !current.problem ? "All sets are good. Press Done, or lay more." : "Lay more tiles.", tally];
  }

  function drawInstead() {
    if (!untouched()) change(home);
    desk.send(null);
  }

  return {
    begin() {
      const saved = layout ? null : desk.recall("layout");
      const before = layout ? layout.rack : (saved?.rack ?? []).map((row) => row.map(newPiece));
      const { kept, added } = reconcile(before, desk.position.zones[`seat ${desk.position.you}`]);
      const [loose = [], ...built] = kept.length && isSet(kept[0]) ? [[], ...kept] : kept;
      const rack = [[...loose, ...added.sort(SORTS.suit(desk.look))], ...built].filter((row) => row.length);
      const table = numbered(desk.position.zones, "set").map(({ cards }) => cards.map((card) => ({ ...newPiece(card), old: true })));
      [past, verdict, home] = [[], null, { table, rack }];
      chosen = chosen.filter((id) => find(home, id));
      const revived = (rows) => rows.map((row) => row.map((piece) => ({ ...piece, ...newPiece(piece.card) })));
      adopt(saved?.step === desk.step ? { table: revived(saved.layout.table), rack: revived(saved.layout.rack) } : home);
      if (desk.ask || !marks.size) review();
    },

    furnish(felt) {
      drawArea("table", felt.querySelector(".spread"), "New set");
      felt.querySelector(".near .fan").replaceWith(drawArea("rack", el("div.rack", { role: "group", "aria-label": "Your rack" }), "New group"));
      for (const seat of felt.querySelectorAll(".far .seat")) {
        seat.querySelector(".plate").append(el("span.detail", {}, "· ", count(seat.querySelectorAll(".piece").length, "tile")));
      }
      const splittable = chosen.length === 1 && find(layout, chosen[0]).index > 0 && (desk.ask || find(layout, chosen[0]).area === "rack");
      felt.querySelector(".near .seat").append(el("div.tools", {},
        button("sort suit", "Sort by colour", () => sortBy("suit")),
        button("sort rank", "Sort by number", () => sortBy("rank")),
        button("split", "Split here", () => change(split(layout, chosen[0])), { enabled: splittable })));
      if (!desk.ask) return {};
      return {
        prompt: prompt(),
        actions: [
          button("undo", "Undo", () => change(past.pop(), false), { enabled: past.length > 0 }),
          button("reset", "Reset", () => change(home), { enabled: !untouched() }),
          button("draw", desk.view.pool_size ? "Draw a tile" : "Pass", drawInstead, { main: untouched() }),
          button("done", "Done", () => desk.send(cardsOf(layout.table)), { main: true, enabled: !untouched() }),
        ],
      };
    },
  };
}
