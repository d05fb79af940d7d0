// Fill dist/ with what the VSIX holds: the bundle, the schema of .dralint.yaml, and the licences of bundled packages.

import { appendFile, copyFile, readdir, readFile, rm } from "node:fs/promises";

import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
  metafile: true,
});

await copyFile("../../schemas/config.json", "dist/config.schema.json");

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const folders = new Set(Object.keys(metafile.inputs).flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
for (const folder of [...folders].sort()) {
  const licence = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  if (licence === undefined) {
    throw new Error(`${folder} is bundled, but has no licence file`);
  }
  const name = folder.split("node_modules/").at(-1);
  await appendFile("dist/third-party-licenses.txt", `${name}\n\n${await readFile(`${folder}/${licence}`, "utf8")}\n\n`);
}
