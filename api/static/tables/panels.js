// The panels around the table: the invitation, free seats, and buttons to leave.

import { confirmed, once } from "../forms.js";
import { el, fill } from "../viewer/dom.js";
import { button, sentence } from "./text.js";

export function panels(byId, server, bots, attempt) {
  let current, drawn;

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
      button(
        `give ${number}`,
        "Give the seat",
        once(() => attempt(() => server.give(number, choice.value))),
      ),
    );
  }

  function exit(key, label, question, act) {
    const ask = async () => (await confirmed(question(), label)) && attempt(act);
    return button(key, label, once(ask));
  }

  const otherPeople = () =>
    current.seats.filter((seat, at) => seat.kind === "person" && at !== current.you);

  function leaveButton() {
    let keep;
    function question() {
      keep = otherPeople().length > 0;
      return keep
        ? "Leave this game? The others can give your seat away. Until they do, the invitation link brings you back."
        : "No other person is seated, so leaving deletes this game. To go on later, just close the page.";
    }
    return exit("leave", "Leave the table", question, async () => {
      await server.call(`/leave?keep=${keep}`, {});
      location.assign(keep ? current.invitation : "/tables");
    });
  }

  function closeButton() {
    function question() {
      const names = otherPeople().map((seat) => seat.name);
      const lost = current.finished ? "Its scores and its replay are" : "The game in play is";
      return `Close this table${names.length ? ` for you and ${names.join(", ")}` : ""}? ${lost} deleted for good.`;
    }
    return exit("close", "Close the table", question, async () => {
      await server.call("/close", {});
      location.assign("/tables");
    });
  }

  function showSeats() {
    byId("invite").scrollIntoView();
    byId("invite").querySelector("button, select").focus({ preventScroll: true });
  }

  return {
    /** For the dock, since on a phone the seats' panel is far above the hand. */
    shortcut({ seats }) {
      const seat = seats.find((each) => each.to_move && each.can_be_given);
      const label = seat?.kind === "open" ? "Fill the seat" : "Replace this player";
      return seat && button("seats", label, showSeats);
    },

    show(table, over) {
      current = table;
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
      fill(byId("notice"), table.notices.at(-1));
      fill(
        byId("company"),
        !over &&
          table.scene.names.length === 1 &&
          others.length > 0 &&
          `Playing the same cards: ${others.map((seat) => `${seat.name} (${seat.to_move ? "not out yet" : "out"})`).join(", ")}.`,
      );
      fill(byId("exits"), !table.finished && leaveButton(), table.is_host && closeButton());
    },
  };
}
