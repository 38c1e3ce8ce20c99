import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn, realPathOf } from "@understudy/base";

/** A folder with one of these beside `bin` is an installation and nothing else. */
const SIGNS = ["conda-meta", "pyvenv.cfg", "release", "pkg/tool", "include/node", "lib/ruby", "lib/rustlib"];
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "share", "boot", "conf"];
/** What Python, Java and Go need besides. */
const RUNTIME_PARTS = ["bin", ...BESIDE_BIN, "pyvenv.cfg", "ssl", "release", "jmods", "pkg", "src", "go", "VERSION"];

const hasSign = (prefix: string) => SIGNS.some((sign) => existsSync(join(prefix, sign)));

/** For a folder on the operator's PATH: it is seldom enough, and the folder above may be somebody's project. */
export function installationAround(folder: string, home: string): string[] {
  const prefix = dirname(folder);
  if (basename(folder) === ".bin" && basename(prefix) === "node_modules") return [prefix];
  if (!["bin", "condabin"].includes(basename(folder)) || prefix === home || prefix === join(home, ".local")) return [];
  return hasSign(prefix) ? [prefix] : BESIDE_BIN.map((name) => join(prefix, name));
}

/** For a folder that the project or a command names: only a recognised runtime is opened, and only its usual parts. */
export function runtimeAround(folder: string): string[] {
  const prefixes = [folder, realPathOf(folder) ?? folder].filter((each) => basename(each) === "bin").map(dirname);
  return [...new Set(prefixes)].flatMap((prefix) => {
    const hasPython = libraryFoldersOf(prefix).some((library) => existsSync(join(library, "os.py")));
    if (!hasPython && !hasSign(prefix)) return [];
    // A virtual environment can be made in a project's own folder.
    const hasSources = existsSync(join(prefix, "pkg/tool"));
    return RUNTIME_PARTS.filter((name) => name !== "src" || hasSources).map((name) => join(prefix, name));
  });
}

/** Such as `lib/python3.12`. */
export const libraryFoldersOf = (prefix: string): string[] =>
  namesIn(join(prefix, "lib")).flatMap((name) => (/^(?:python|pypy)\d/.test(name) ? join(prefix, "lib", name) : []));
