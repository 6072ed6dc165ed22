// The panels around the table: the invitation, free seats, scores, and buttons to leave.

import { count, el, fill, signed } from "../viewer/dom.js";
import { button, sentence } from "./text.js";

export function panels(byId, server, bots, attempt) {
  let drawn;

  function invitation(table) {
    const address = el("input", {
      readonly: "",
      value: location.origin + table.invitation,
      "aria-label": "Invitation link",
      onfocus: () => address.select(),
    });
    const copy = button(
      "copy",
      "Copy the link",
      async () => {
        address.select();
        // The clipboard interface exists only on HTTPS and on this computer.
        await (navigator.clipboard?.writeText(address.value) ?? document.execCommand("copy"));
        copy.textContent = "Copied";
      },
      { main: true },
    );
    const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    return [
      el(
        "p",
        {},
        el("b", {}, "A seat is free. "),
        "Send this link to a friend, who needs no account.",
      ),
      el("div.line", {}, address, copy),
      local &&
        el(
          "p.note",
          {},
          "This address works only on this computer. For friends elsewhere, start the server with --host 0.0.0.0 and open this page at the computer's network address.",
        ),
    ];
  }

  function giveSeatForm(seat, number) {
    const options = bots.map(({ player, label }) =>
      el("option", { value: player, selected: player === "house:greedy" && "" }, label),
    );
    const choice = el(
      "select",
      { "aria-label": "Who takes the seat" },
      options,
      seat.kind !== "open" && el("option", { value: "open" }, "A friend, by the link"),
    );
    return el(
      "div.line",
      {},
      el(
        "span",
        {},
        seat.kind === "open"
          ? "Or give the seat to"
          : `${seat.name} is not moving. Give the seat to`,
      ),
      choice,
      button(`give ${number}`, "Give the seat", () =>
        attempt(() => server.give(number, choice.value)),
      ),
    );
  }

  function scores(table) {
    const alone = table.scene.names.length === 1;
    const ranked = [...table.seats].sort((a, b) => b.payoff - a.payoff);
    return el(
      "table",
      {},
      el("caption", {}, "Scores"),
      ranked.map((seat) =>
        el(
          "tr",
          {},
          el("td", {}, `${1 + ranked.filter((other) => other.payoff > seat.payoff).length}.`),
          el("th", { scope: "row" }, seat.name),
          el("td.number", {}, alone ? count(-seat.payoff, "round") : signed(seat.payoff)),
        ),
      ),
    );
  }

  function exit(label, question, path) {
    return button(
      path,
      label,
      () =>
        confirm(question) &&
        attempt(async () => {
          await server.call(path, {});
          location.assign("/tables");
        }),
    );
  }

  return {
    show(table, over) {
      const summary = JSON.stringify([
        over,
        table.error,
        table.notices,
        table.seats.map((seat) => ({
          ...seat,
          to_move: table.scene.names.length === 1 && seat.to_move,
        })),
      ]);
      if (summary === drawn) return;
      drawn = summary;
      const others = table.seats.filter((_, number) => number !== table.you);
      fill(
        byId("invite"),
        table.seats.some((seat) => seat.kind === "open" && seat.can_be_given) && invitation(table),
        table.error && el("p.problem", {}, sentence(table.error)),
        table.seats.map((seat, number) => seat.can_be_given && giveSeatForm(seat, number)),
      );
      fill(byId("scores"), over && scores(table));
      fill(byId("notice"), table.notices.at(-1));
      fill(
        byId("company"),
        !over &&
          table.scene.names.length === 1 &&
          others.length > 0 &&
          `Playing the same cards: ${others.map((seat) => `${seat.name} (${seat.to_move ? "not out yet" : "out"})`).join(", ")}.`,
      );
      fill(
        byId("exits"),
        !over &&
          exit(
            "Leave the table",
            "Leave this game? The link brings you back while your seat is free.",
            "/leave",
          ),
        table.is_host &&
          exit(
            "Close the table",
            "Close this table for everyone? Its game and replay are deleted.",
            "/close",
          ),
      );
    },

    result(table) {
      const best = Math.max(...table.seats.map((seat) => seat.payoff)),
        own = table.seats[table.you];
      const winners = table.seats.filter((seat) => seat.payoff === best);
      if (table.seats.length === 1)
        return el("b", {}, `You are out after ${count(-best, "round")}.`);
      const names = winners.map((seat) => (seat === own ? "You" : seat.name)).join(" and ");
      const result = winners.length === table.seats.length ? "It is a draw." : `${names} won.`;
      return el("b", {}, `Game over. ${result}`);
    },

    nextSteps(table) {
      const again = () =>
        attempt(async () => location.assign(`/tables/${(await server.call("/rematch", {})).id}`));
      return [
        button("rematch", table.rematch ? "Join the rematch" : "Play again", again, { main: true }),
        el("a", { href: `/tables/${table.id}/replay` }, "Watch the replay"),
      ];
    },
  };
}
