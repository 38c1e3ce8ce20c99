import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Environment, isWithin, namesIn, realPathOf, searchPathOf, textOf } from "@understudy/base";

const EDITABLE_HOOK = /\.(?:pth|egg-link)$|^_+editable.*\.py$/;

/** The package folders of each Python outside the project that a command is likely to start. */
function outsideSites(env: Environment, top: string): string[] {
  const onPath = searchPathOf(env).filter((folder) => ["python3", "python"].some((n) => existsSync(join(folder, n))));
  const pyenv = onPath.filter((folder) => basename(folder) === "shims").map((shims) => join(shims, "..", "versions"));
  const prefixes = [
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX, env.HOME && join(env.HOME, ".local")].flatMap((prefix) => prefix || []),
    ...onPath.map((folder) => dirname(folder)),
    ...pyenv.flatMap((versions) => namesIn(versions).map((name) => join(versions, name))),
  ];
  return [...new Set(prefixes)]
    .filter((prefix) => !isWithin(prefix, top))
    .flatMap((prefix) => [
      join(prefix, "Lib"),
      ...namesIn(join(prefix, "lib")).flatMap((name) =>
        /^(?:python|pypy)/.test(name) ? join(prefix, "lib", name) : [],
      ),
    ])
    .flatMap((library) => [join(library, "site-packages"), join(library, "dist-packages")]);
}

/** What a hook puts on the search path: a path file's lines, or the folders above the packages that a finder maps. */
function sourcesOf(hook: string): string[] {
  const text = textOf(hook) ?? "";
  if (!hook.endsWith(".py")) {
    const lines = text.split(/\r?\n/).filter((line) => line && !/^(?:#|import\s)/.test(line));
    return lines.map((line) => resolve(dirname(hook), line.trim()));
  }
  return [...text.matchAll(/(['"])([\w.]+)\1\s*[:,]\s*(['"])(.+?)\3/g)].flatMap(([, , name = "", , place = ""]) => {
    const module = place.replaceAll("\\\\", "\\").replace(/(?:[\\/]__init__)?\.py$/, "");
    const parts = name.split(".");
    return basename(module) === parts.at(-1) ? resolve(module, ...parts.map(() => "..")) : [];
  });
}

/** The project's folders from which an environment outside it imports. */
export function findOutsideEditables(env: Environment, top: string): string[] {
  const hooks = outsideSites(env, top).flatMap((site) =>
    namesIn(site).flatMap((name) => (EDITABLE_HOOK.test(name) ? join(site, name) : [])),
  );
  const sources = hooks.flatMap(sourcesOf).map((folder) => realPathOf(folder) ?? folder);
  return [...new Set(sources)].filter((folder) => isWithin(folder, top));
}
