import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Environment, isWithin, workTreeOf } from "@understudy/base";
import { RecordFault } from "@understudy/changes";

/** A copy that commands see at its own path, so whatever names the original must name the copy. */
export interface Move {
  from: string;
  to: string;
}

/** Where installers write absolute paths: launchers, editable installs and package managers' notes. */
const HOLDS_PATHS =
  /(?:^|\/)(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/(?:_+editable[^/]*\.py|direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;

const MAX_REWRITTEN_BYTES = 1024 * 1024;

export const mayHoldPaths = (path: string, size: number): boolean =>
  size <= MAX_REWRITTEN_BYTES && HOLDS_PATHS.test(path);

/** Replaces the whole path only: with /app moved, /app-data and /srv/app stay. */
export function relocateText(text: string, { from, to }: Move): string {
  const literal = from.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.@+~-])`, "g"), () => to);
}

/** The target for the copy of a link: inside the copy if it led into the original, else where it led before. */
export function relocateLink(path: string, { from, to }: Move): string {
  const link = join(from, path);
  const target = readlinkSync(link);
  const named = resolve(dirname(link), target);
  const leavesRoot = isAbsolute(target) || join(dirname(path), target).split(sep)[0] === "..";
  if (!leavesRoot) return target;
  const reached = isWithin(named, from) || !existsSync(named) ? named : realpathSync(named);
  return isWithin(reached, from) ? join(to, relative(from, reached)) : named;
}

/** Search paths and an active virtual environment may lead into the original too. */
export function relocateEnvironment(env: Environment, move: Move): Environment {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && relocateText(value, move)]));
}

/** A sub-folder of a monorepo finds packages in the folders above it, so the copy gets links to them above it too. */
export function linkHoistedPackages({ from, to }: Move): void {
  const top = workTreeOf(from) ?? from;
  for (let folder = from; folder !== top; ) {
    folder = dirname(folder);
    for (const name of packagesIn(join(folder, "node_modules"))) {
      const link = join(dirname(to), "node_modules", name);
      const installed = join(folder, "node_modules", name);
      if (existsSync(link) || !existsSync(installed)) continue;
      const real = realpathSync(installed);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(isWithin(real, from) ? join(to, relative(from, real)) : real, link);
    }
  }
}

const namesIn = (folder: string) => (existsSync(`${folder}/`) ? readdirSync(folder) : []);

const packagesIn = (folder: string): string[] =>
  namesIn(folder).flatMap((name) =>
    name.startsWith("@") || name === ".bin" ? namesIn(join(folder, name)).map((inner) => join(name, inner)) : name,
  );

/** An editable install in an environment outside the workspace cannot be pointed at the copy. */
export function refuseOutsideEditable(env: Environment, move: Move): void {
  const onPath = (env.PATH ?? "").split(delimiter).map((folder) => dirname(folder));
  const active = [env.VIRTUAL_ENV, env.CONDA_PREFIX, ...onPath.filter((home) => existsSync(join(home, "pyvenv.cfg")))];
  for (const home of new Set(active)) {
    if (!home || isWithin(home, move.from)) continue;
    const versions = namesIn(join(home, "lib")).filter((name) => name.startsWith("python"));
    const sites = versions.map((name) => join(home, "lib", name, "site-packages"));
    const hooks = sites
      .flatMap((site) => namesIn(site).map((name) => join(site, name)))
      .filter((file) => HOLDS_PATHS.test(file));
    if (hooks.map((file) => readFileSync(file, "utf8")).every((text) => relocateText(text, move) === text)) continue;
    throw new RecordFault(
      "resolves_to_original",
      `Refused: the Python environment ${home} imports this project from the original folder, so checks in a copy would test the wrong code. Keep the environment in the workspace (.venv), install bubblewrap, or run the job without isolation.`,
    );
  }
}
