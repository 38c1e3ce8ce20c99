import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { ifReachable, isWithin } from "@understudy/base";

/** The packages that are linked into a `node_modules` from elsewhere, as `npm link` and `file:` do. */
export function linkedPackagesOf(modules: string, top: string, folder = modules): string[] {
  return (ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name.startsWith("@") ? linkedPackagesOf(modules, top, path) : [];
    // Only the link itself is trusted: what it names in the project is the worker's to change.
    const target = entry.isSymbolicLink() && resolve(folder, ifReachable(() => readlinkSync(path)) ?? ".");
    if (!target || isWithin(target, top) || isWithin(target, modules)) return [];
    return existsSync(join(target, "package.json")) ? target : [];
  });
}
