import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { defineConfig, type Options } from "tsup";
import { NOTICES_FILE, thirdPartyNotices } from "./notices.js";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** A server reads only its version from its manifest, and esbuild cannot trim a JSON import. */
const versionOnly: Plugin = {
  name: "version-only",
  setup(build) {
    build.onLoad({ filter: /package\.json$/ }, ({ path }) => {
      if (path !== resolve("package.json")) return undefined;
      const { version } = JSON.parse(readFileSync(path, "utf8"));
      return { loader: "json", contents: JSON.stringify({ version }) };
    });
  },
};

const notices: Plugin = {
  name: "notices",
  setup(build) {
    build.onEnd(({ metafile }) => {
      if (!metafile) return;
      const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
      const kept = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
      mkdirSync("dist", { recursive: true });
      writeFileSync(join("dist", NOTICES_FILE), thirdPartyNotices(kept));
    });
  },
};

export default defineConfig({
  entry: ["src/main.ts"],
  format: "esm",
  target: "node20",
  // Whatever sits behind an `import()` stays out of the start-up path.
  splitting: true,
  minify: true,
  clean: true,
  removeNodeProtocol: false,
  // The CommonJS libraries inside the bundle read `__filename`, and call `require` for Node's own modules.
  define: { __filename: "import.meta.url" },
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  esbuildPlugins: [versionOnly, notices],
  esbuildOptions(options) {
    options.conditions = ["understudy-source", "module"];
    options.alias = { "@modelcontextprotocol/server/_shims": "../../scripts/build/sdk-shims.ts" };
    options.mainFields = ["module", "main"];
  },
});
