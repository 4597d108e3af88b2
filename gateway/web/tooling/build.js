// Bundles vendor.js into the folder given, with the licence of each package that went in.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { build } from "esbuild";

const outdir = argv[2];
const { metafile } = await build({
  entryPoints: ["vendor.js"],
  outdir,
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  legalComments: "none",
  banner: {
    js: "// Built by `make web` from tooling/vendor.js. The licences are in LICENSES.txt.",
  },
});

const folders = Object.values(metafile.outputs)
  .flatMap((output) => Object.entries(output.inputs))
  .filter(([, input]) => input.bytesInOutput > 0)
  .flatMap(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);

const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `==== ${name} ${version} ====\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
});
writeFileSync(`${outdir}/LICENSES.txt`, licences.join("\n"));
