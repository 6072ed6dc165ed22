// Builds api/static/vendor from the packages in package.json. Run it with `make vendor`.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUT = "api/static/vendor";

rmSync(OUT, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["frontend/editor.js", "frontend/highlight.js", "frontend/merge.js"],
  outdir: OUT,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  metafile: true,
  banner: { js: "/*! Built by `make vendor`. See LICENSES.txt in api/static/vendor. */" },
});

const folders = Object.keys(metafile.inputs)
  .map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0])
  .filter(Boolean);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${OUT}/LICENSES.txt`, licences.join(`\n${"-".repeat(80)}\n\n`));
