// Reads an upload in the browser: one source file, or those in a zip.

const MOST_FILES = 200, MOST_BYTES = 8 << 20;
const SOURCE = /\.(py|c|h)$/i, LITTER = /(^|\/)(\.|__MACOSX\/|venv\/|site-packages\/)/;
const END_RECORD = 0x06054b50, DEFLATED = 8;

export const isZip = (bytes) => bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 9;

/** Null if the bytes are not text. */
export function decode(bytes) {
  const encoding = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(bytes[0] << 8) | bytes[1]] ?? "utf-8";
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  return text.includes("\0") ? null : text.replace(/\r\n?/g, "\n");
}

/** `{zipped, files}`, where `files` maps each path to its text. */
export async function fetchFiles(address, filename) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) throw new Error("The source did not load. Reload the page.");
  const bytes = new Uint8Array(await response.arrayBuffer()), zipped = isZip(bytes);
  const found = zipped ? await unzip(bytes).catch(() => []) : [[filename, decode(bytes)]];
  const files = new Map(found.filter(([, text]) => text !== null));
  if (!files.size) throw new Error("This upload has no source that can be shown here: it is not text, or is damaged or too large.");
  return { zipped, files };
}

async function unzip(bytes) {
  const view = new DataView(bytes.buffer);
  const short = (at) => view.getUint16(at, true), long = (at) => view.getUint32(at, true);
  let end = bytes.length - 22;
  while (long(end) !== END_RECORD) end -= 1;
  const files = [], budget = { bytes: MOST_BYTES };
  for (let at = long(end + 16), left = short(end + 10); left > 0 && files.length < MOST_FILES; left -= 1) {
    const path = new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + short(at + 28))).replaceAll("\\", "/");
    if (SOURCE.test(path) && !LITTER.test(path)) {
      const header = long(at + 42), start = header + 30 + short(header + 26) + short(header + 28);
      const stream = new Blob([bytes.subarray(start, start + long(at + 20))]).stream();
      const plain = short(at + 10) === DEFLATED ? stream.pipeThrough(new DecompressionStream("deflate-raw")) : stream;
      files.push([path, decode(await readWithin(plain, budget))]);
    }
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
  }
  return files;
}

/** Counts what comes out, since the sizes that a zip declares may be false. */
async function readWithin(stream, budget) {
  const reader = stream.getReader(), chunks = [];
  for (let next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((budget.bytes -= next.value.length) < 0) throw new RangeError("too large");
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
