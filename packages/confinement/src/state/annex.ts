import { accessSync, constants, mkdtempSync, readlinkSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clearPath, entryAt, ifReachable } from "@understudy/base";

/** In the state folder, a link to its annex. */
const ANNEX_LINK = "annex";
const LASTING_TEMPORARY_FOLDER = "/var/tmp";

/** The state folder's annex, if it has one. The system may have cleared it, and another user taken its name. */
export function annexOf(stateFolder: string): string | undefined {
  const folder = ifReachable(() => readlinkSync(join(stateFolder, ANNEX_LINK)));
  const stats = folder ? entryAt(folder) : undefined;
  return stats?.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0 ? folder : undefined;
}

/**
 * Where to keep folders whose real path commands see. File servers and globs pass over everything below a name that
 * starts with a dot, such as `~/.local`, so such a state folder gets an annex elsewhere.
 */
export function undottedFolder(stateFolder: string): string {
  if (!stateFolder.includes("/.")) return stateFolder;
  return annexOf(stateFolder) ?? ifReachable(() => makeAnnex(stateFolder)) ?? stateFolder;
}

function makeAnnex(stateFolder: string): string | undefined {
  const folder = realpathSync.native(mkdtempSync(join(LASTING_TEMPORARY_FOLDER, "understudy-")));
  const link = join(stateFolder, ANNEX_LINK);
  // Hardened systems let no program start there.
  const program = join(folder, "program");
  writeFileSync(program, "", { mode: 0o700 });
  if (ifReachable(() => accessSync(program, constants.X_OK) ?? true)) {
    if (!annexOf(stateFolder)) clearPath(link);
    ifReachable(() => symlinkSync(folder, link));
  }
  const annex = annexOf(stateFolder);
  clearPath(annex === folder ? program : folder);
  return annex;
}
