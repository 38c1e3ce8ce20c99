import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, readJson } from "./installed.js";

export const WORKSPACE = ["apps", "packages"]
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => join(ROOT, parent, name)))
  .filter((folder) => existsSync(join(folder, "package.json")))
  .map((folder) => ({ folder, ...readJson(folder, "package.json") }));

export const PUBLISHED = WORKSPACE.filter((manifest) => !manifest.private);
export const SERVERS = PUBLISHED.filter(({ bin }) => bin);
export const LIBRARIES = PUBLISHED.filter(({ bin }) => !bin);
