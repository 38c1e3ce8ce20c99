import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/main.ts"],
  format: "esm",
  target: "node20",
  // Whatever sits behind an `import()` stays out of the start-up path.
  splitting: true,
  minify: true,
  clean: true,
  removeNodeProtocol: false,
  // The CommonJS libraries inside the bundle call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  esbuildOptions(options) {
    options.conditions = ["understudy-source"];
    options.mainFields = ["module", "main"];
  },
});
