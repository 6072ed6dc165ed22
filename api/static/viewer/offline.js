// The viewer in a file of its own (api/matches/export.py). Each deal is deflated, in base 64.

import { startViewer } from "./viewer.js";

export function startOffline(drawing) {
  const { match, deals } = JSON.parse(document.getElementById("replay").textContent);

  async function load(deal, rotation) {
    if (!deals[deal])
      throw new Error(
        `Deal ${deal} is not in this file. Export the record again with --deal ${deal}.`,
      );
    const bytes = Uint8Array.from(atob(deals[deal]), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return (await new Response(stream).json())[rotation];
  }

  const included = Object.keys(deals).map(Number);
  startViewer(document.getElementById("viewer"), {
    match: { ...match, included },
    drawing,
    load,
    separator: "#",
  });
}
