import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

const manifest: { exports: Record<string, { "understudy-source": string }> } = JSON.parse(
  readFileSync("package.json", "utf8"),
);

export default defineConfig({
  entry: Object.values(manifest.exports).map((target) => target["understudy-source"]),
  format: "esm",
  target: "node20",
  dts: true,
  clean: true,
  removeNodeProtocol: false,
});
