/** Fails when, inside a package, a folder and one of its neighbours import each other, directly or not. */
import { text } from "node:stream/consumers";
import type { ICruiseResult } from "dependency-cruiser";

const { modules }: ICruiseResult = JSON.parse(await text(process.stdin));

/** For each file or folder, the neighbours that it imports from, with one import as the example. */
const arrows = new Map<string, Map<string, string>>();
for (const { source, dependencies } of modules) {
  for (const { resolved } of dependencies) {
    const [from, to] = [source.split("/"), resolved.split("/")];
    const depth = from.findIndex((name, index) => name !== to[index]);
    if (from[2] !== "src" || depth < 3) continue;
    const [importer = "", imported = ""] = [from, to].map((names) => names.slice(0, depth + 1).join("/"));
    arrows.set(importer, (arrows.get(importer) ?? new Map()).set(imported, `${source} → ${resolved}`));
  }
}

const cleared = new Set<string>();
function visit(node: string, trail: readonly string[], imports: readonly string[]): void {
  if (trail.includes(node)) {
    console.error(`These imports run in a circle:\n  ${imports.slice(trail.indexOf(node)).join("\n  ")}`);
    process.exitCode = 1;
  } else if (!cleared.has(node)) {
    for (const [next, example] of arrows.get(node) ?? []) visit(next, [...trail, node], [...imports, example]);
    cleared.add(node);
  }
}
for (const node of arrows.keys()) visit(node, [], []);
