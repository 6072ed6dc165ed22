// The rack can be arranged at any time, and the table on one's turn. The server checks the rows.

import {
  handleGestures,
  newPiece,
  oneTabStop,
  pieceButton,
  reconcile,
  SORTS,
} from "/static/tables/gestures.js";
import { button } from "/static/tables/text.js";
import { count, el, fill } from "/static/viewer/dom.js";
import { numbered } from "/static/viewer/drawing.js";
import { term } from "/static/viewer/terms.js";
import { terms } from "./drawing.js";
import { cardsOf, find, moved, piecesWith, split, tidied } from "./layout.js";

export function start(page) {
  /** `turnStart` is the last layout with the table as the turn found it. */
  let layout,
    turnStart,
    undoStack = [],
    chosen = [],
    lastReview = null;
  const checkedRows = new Map(),
    checkOf = (row) => checkedRows.get(String(cardsOf([row])));
  const isSet = (row) => checkOf(row)?.value > 0;
  const untouched = () =>
    JSON.stringify(cardsOf(layout.table)) === JSON.stringify(cardsOf(turnStart.table));
  const order = (ids) => piecesWith(layout, ids);

  function setLayout(next) {
    layout = next;
    if (untouched() && layout.table.flat().every((piece) => piece.old)) turnStart = layout;
    page.remember("layout", { step: page.step, layout, rack: cardsOf(turnStart.rack) });
  }

  function change(next, undoable = true) {
    if (undoable) undoStack.push(layout);
    chosen = [];
    setLayout(next);
    page.showProblem(null);
    page.redraw(150);
    review();
  }

  /** Resolves to the layout with the table's rows in order. */
  async function review() {
    const sent = layout;
    if (page.position.turn === null) return sent;
    const answer = await page.review([cardsOf(sent.table), cardsOf(sent.rack)]).catch(() => null);
    if (!answer) return sent;
    if (layout !== sent) return tidied(sent, answer.table);
    for (const check of [...answer.table.flat(), ...answer.rack])
      checkedRows.set(String(check.tiles), check);
    setLayout(tidied(layout, answer.table));
    lastReview = { ...answer, layout };
    page.redraw(150);
    return layout;
  }

  function put(pieces, target) {
    if (!page.ask && (target.area === "table" || pieces.some((piece) => piece.old)))
      return page.showProblem("the table can be changed only on your turn");
    if (target.area === "rack" && pieces.some((piece) => piece.old))
      return page.showProblem("a tile that was on the table stays on the table");
    if (pieces.length) change(moved(layout, pieces, target));
  }

  /** A row's grip has the id "AREA ROW". */
  function rowOfGrip(id) {
    const [area, row] = id.split(" ");
    return { area, row: Number(row), ids: layout[area][row].map((piece) => piece.id) };
  }

  handleGestures(page.holder, {
    drop: (ids, target) => put(order(ids), target),
    draggedIds(id, withRest) {
      if (typeof id === "string") return rowOfGrip(id).ids;
      const { area, row, index } = find(layout, id);
      return chosen.includes(id)
        ? chosen
        : withRest
          ? layout[area][row].slice(index).map((piece) => piece.id)
          : [id];
    },
    nudge(id, by) {
      const at = find(layout, id);
      if (at) put(order([id]), { ...at, index: by < 0 ? Math.max(at.index - 1, 0) : at.index + 2 });
    },
    tap(id) {
      const grip = typeof id === "string" && rowOfGrip(id);
      if (grip && chosen.some((each) => !grip.ids.includes(each))) return put(order(chosen), grip);
      if (grip) chosen = chosen.length === grip.ids.length ? [] : grip.ids;
      else chosen = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
      page.redraw();
    },
  });

  function sortBy(name) {
    const built = layout.rack.filter(isSet),
      loose = layout.rack.filter((row) => !isSet(row)).flat();
    change({
      ...layout,
      rack: [loose.sort(SORTS[name](page.appearance)), ...built].filter((row) => row.length),
    });
  }

  function drawRow(area, row, number) {
    const check = checkOf(row),
      broken = area === "table" && check?.value === 0,
      names = row.map(({ card }) => page.appearance(card).name).join(", ");
    const receives =
      chosen.some((id) => !row.some((piece) => piece.id === id)) && (page.ask || area === "rack");
    const label = `${receives ? "Add to" : "Choose"} ${names}${broken ? `. Not a set: ${check.flaw}` : ""}`;
    const grip = el(
      `button.grip.${receives ? "receives" : ""}`,
      {
        type: "button",
        tabindex: -1,
        "data-id": `${area} ${number}`,
        "data-key": `${area} ${number}`,
        "aria-label": label,
      },
      receives ? "+" : broken ? "!" : area === "rack" && isSet(row) ? "✓" : "⋮",
    );
    const pieces = row.map((piece) =>
      pieceButton(piece, page.appearance(piece.card), {
        chosen: chosen.includes(piece.id),
        classes: area === "table" && !piece.old ? "laid" : "",
      }),
    );
    const state = broken ? "broken" : area === "rack" && isSet(row) ? "ready" : "";
    return el(
      `div.set.${state}`,
      { "data-row": number, title: broken && check.flaw },
      grip,
      el(
        "div.fan",
        { "data-place": area === "table" ? "sets" : `seat ${page.position.you}` },
        pieces,
      ),
    );
  }

  function drawArea(area, element, label) {
    const open = page.ask || area === "rack";
    const fresh = button(
      `new ${area}`,
      label,
      () => put(order(chosen).sort(SORTS.rank(page.appearance)), { area, row: null }),
      { enabled: open && chosen.length > 0 },
    );
    fresh.classList.add("fresh");
    element.dataset.area = area;
    oneTabStop(
      fill(
        element,
        layout[area].map((row, number) => drawRow(area, row, number)),
        open ? fresh : !layout.table.length && el("span.caption", {}, "No sets yet"),
      ),
    );
    return element;
  }

  function prompt() {
    const current = lastReview?.layout === layout ? lastReview : null,
      opening = lastReview?.opening;
    const tally =
      opening && el("b.opening", {}, ` First play: ${opening.value} of ${opening.needed} points.`);
    const flaw = layout.table.map(checkOf).find((check) => check?.flaw)?.flaw;
    if (untouched())
      return [
        chosen.length
          ? "Press New set, or + on a set."
          : [
              "Drag or tap tiles to lay a ",
              term("set", terms.set),
              `, or ${page.view.pool_size ? "draw" : "pass"}.`,
            ],
        tally,
      ];
    return [
      flaw
        ? `The marked set is not finished: ${flaw}.`
        : current && !current.problem
          ? "All sets are good. Press Done, or lay more."
          : "Lay more tiles.",
      tally,
    ];
  }

  /** A tile goes at the end of its row until the server has put the row in order. */
  async function finishedTable() {
    return cardsOf((lastReview?.layout === layout ? layout : await review()).table);
  }

  function drawInstead() {
    if (!untouched()) change(turnStart);
    page.send(null);
  }

  return {
    begin() {
      const saved = layout ? null : page.recall("layout");
      const before = layout ? layout.rack : (saved?.rack ?? []).map((row) => row.map(newPiece));
      const { kept, added } = reconcile(before, page.position.zones[`seat ${page.position.you}`]);
      const [loose = [], ...built] = kept.length && isSet(kept[0]) ? [[], ...kept] : kept;
      const rack = [[...loose, ...added.sort(SORTS.suit(page.appearance))], ...built].filter(
        (row) => row.length,
      );
      const table = numbered(page.position.zones, "set").map(({ cards }) =>
        cards.map((card) => ({ ...newPiece(card), old: true })),
      );
      [undoStack, lastReview, turnStart] = [[], null, { table, rack }];
      chosen = chosen.filter((id) => find(turnStart, id));
      const withNewIds = (rows) =>
        rows.map((row) => row.map((piece) => ({ ...piece, ...newPiece(piece.card) })));
      setLayout(
        saved?.step === page.step
          ? { table: withNewIds(saved.layout.table), rack: withNewIds(saved.layout.rack) }
          : turnStart,
      );
      if (page.ask || !checkedRows.size) review();
    },

    addControls(felt) {
      drawArea("table", felt.querySelector(".spread"), "New set");
      felt
        .querySelector(".near .fan")
        .replaceWith(
          drawArea(
            "rack",
            el("div.rack", { role: "group", "aria-label": "Your rack" }),
            "New group",
          ),
        );
      for (const seat of felt.querySelectorAll(".far .seat")) {
        const tiles = count(seat.querySelectorAll(".piece").length, "tile");
        seat.querySelector(".badges").prepend(el("span.tag", {}, tiles));
      }
      const splittable =
        chosen.length === 1 &&
        find(layout, chosen[0]).index > 0 &&
        (page.ask || find(layout, chosen[0]).area === "rack");
      felt.querySelector(".near .seat").append(
        el(
          "div.tools",
          {},
          button("sort suit", "Sort by colour", () => sortBy("suit")),
          button("sort rank", "Sort by number", () => sortBy("rank")),
          button("split", "Split here", () => change(split(layout, chosen[0])), {
            enabled: splittable,
          }),
        ),
      );
      if (!page.ask) return {};
      return {
        prompt: prompt(),
        actions: [
          button("undo", "Undo", () => change(undoStack.pop(), false), {
            enabled: undoStack.length > 0,
          }),
          button("reset", "Reset", () => change(turnStart), { enabled: !untouched() }),
          button("draw", page.view.pool_size ? "Draw a tile" : "Pass", drawInstead, {
            main: untouched(),
          }),
          button("done", "Done", () => page.send(finishedTable()), {
            main: true,
            enabled: !untouched(),
          }),
        ],
      };
    },
  };
}
