import { words } from "../words.js";

const SOURCE_EXTENSIONS = new Set(
  words(`
    js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi rb rake erb php go rs java kt kts scala groovy gradle clj
    c h cc cpp cxx hpp hh m mm cs fs vb swift dart ex exs erl hs ml lua pl pm r jl zig nim tf bicep nix proto graphql
  `),
);

/** Program text, by its lower-case name. */
export const isSourceFile = (path: string): boolean =>
  path.includes(".") && SOURCE_EXTENSIONS.has(path.slice(path.lastIndexOf(".") + 1));
