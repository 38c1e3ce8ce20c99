import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, sep } from "node:path";

function bytesUnder(folder: string): number {
  return readdirSync(folder, { withFileTypes: true }).reduce((sum, entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? sum : sum + bytesUnder(path);
    return entry.isFile() ? sum + statSync(path).size : sum;
  }, 0);
}

/** What npm would put on this machine: a package's published files and those of everything that it needs. */
export function installedMegabytes(packageFolder: string): number {
  const folders = new Set([realpathSync(packageFolder)]);
  let bytes = 0;
  for (const folder of folders) {
    const manifestPath = join(folder, "package.json");
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifestPath, "utf8"));
    bytes += bytesUnder(folder.includes(`${sep}node_modules${sep}`) ? folder : join(folder, "dist"));
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const places = createRequire(manifestPath).resolve.paths(name) ?? [];
      const found = places.map((place) => join(place, name)).find((path) => existsSync(path));
      if (found) folders.add(realpathSync(found));
    }
  }
  return bytes / 2 ** 20;
}
