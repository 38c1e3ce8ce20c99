import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
      writeFileSync(join("dist", NOTICES_FILE), thirdPartyNotices(kept));
    });
  },
};

/** Ripgrep's module is one that `require` cannot load, and it looks for the binary from where it is installed. */
const ripgrepInPlace: Plugin = {
  name: "ripgrep-in-place",
  setup(build) {
    build.onLoad({ filter: /@vscode[\\/]ripgrep[\\/]/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        "import.meta.url",
        'createRequire(__filename).resolve("@vscode/ripgrep")',
      ),
    }));
  },
};

/**
 * One wide character would double the source in memory. Once templates are lowered to strings, esbuild leaves such
 * characters only in patterns and comments, where an escape means the same.
 */
const onlyAscii: NonNullable<Options["plugins"]>[number] = {
  name: "only-ascii",
  renderChunk: (code) => ({
    code: code.replace(/[^\0-~]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}`),
  }),
};

const shared: Options = {
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  target: "node20",
  minify: true,
  removeNodeProtocol: false,
  noExternal: [/./],
  esbuildOptions(options) {
    options.conditions = ["understudy-source", "module"];
    options.alias = { "@modelcontextprotocol/server/_shims": "../../scripts/build/sdk-shims.ts" };
    options.mainFields = ["module", "main"];
    options.supported = { "dynamic-import": false, "template-literal": false };
  },
};

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');

export default defineConfig([
  { ...shared, entry: { main: "../../packages/mcp-kit/src/launch.ts" } },
  {
    ...shared,
    // One function for the launcher to call. Whatever sits behind an `import()` is not run until it is needed.
    entry: { program: "src/main.ts" },
    banner: { js: "(function(require,__filename){" },
    footer: { js: "})" },
    plugins: [onlyAscii],
    esbuildPlugins: [versionOnly, ripgrepInPlace, notices],
  },
]);
