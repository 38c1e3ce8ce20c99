import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isWithin, readJson, textOf } from "@understudy/base";
import * as z from "zod";

// A project can be among its own installed packages, in a version that is later than the commit under test.

const NOT_PUBLISHED = /(?:^|\/)_*(?:tests?|fixtures?|mocks?|examples?|node_modules)_*\//;

const npmManifestSchema = z.object({ name: z.string(), version: z.string(), private: z.boolean().optional() });
const directUrlSchema = z.object({ url: z.string(), dir_info: z.object({ editable: z.boolean().optional() }) });

/** A Python package's metadata ends with today's README. */
function dropDescription(file: string): void {
  const text = textOf(file);
  if (text) writeFileSync(file, text.replace(/\r?\n\r?\n.*/s, "\n"));
}

/** Removes what pip copied from the project itself. `copied` are the installed files, from the checkout's top. */
export function stripPythonInstalls(top: string, copied: readonly string[]): void {
  for (const path of copied) {
    if (path.endsWith(".egg-info/PKG-INFO")) dropDescription(join(top, path));
    const source = path.endsWith(".dist-info/direct_url.json") && readJson(join(top, path), directUrlSchema);
    if (!source || !`${source.url}/`.startsWith(`${pathToFileURL(top)}/`)) continue;
    const info = dirname(join(top, path));
    dropDescription(join(info, "METADATA"));
    if (source.dir_info.editable) continue;
    const site = dirname(info);
    const files = (textOf(join(info, "RECORD")) ?? "").split("\n").map((row) => resolve(site, row.split(",")[0] ?? ""));
    for (const file of files.filter((each) => isWithin(dirname(each), site) && !isWithin(each, info))) {
      rmSync(file, { force: true });
      rmSync(join(dirname(file), "__pycache__"), { force: true, recursive: true });
    }
  }
}

/** A release follows its own prereleases. */
function isLater(version: string, than: string): boolean {
  const sortable = (text: string) => (text.includes("-") ? text.replace("-", " a ") : `${text} b`);
  return sortable(version).localeCompare(sortable(than), "en", { numeric: true }) > 0;
}

/**
 * Turns each later npm release of one of the project's packages into a link to that package, so that tools which
 * depend on it still start. `tracked` are the manifests of the commit that the checkout shows.
 */
export function linkLaterReleases(top: string, copied: readonly string[], tracked: readonly string[]): void {
  const installed = copied.filter((path) => path.endsWith("/package.json"));
  for (const path of tracked) {
    const own = readJson(join(top, path), npmManifestSchema);
    // An example or a fixture may bear a real package's name.
    if (!own || own.private || NOT_PUBLISHED.test(path)) continue;
    for (const copy of installed.filter((each) => each.endsWith(`node_modules/${own.name}/package.json`))) {
      const release = readJson(join(top, copy), npmManifestSchema);
      if (!release || !isLater(release.version, own.version)) continue;
      const folder = dirname(join(top, copy));
      rmSync(folder, { recursive: true });
      symlinkSync(relative(dirname(folder), dirname(join(top, path))), folder);
    }
  }
}
