import { failure, isWithin, outermost, realPathOf } from "@understudy/base";
import type { Confinement } from "../backends/confinement.js";

/**
 * A confinement that keeps `folders` from commands even where a system folder or a setting would open them.
 * `stateFolder` holds the layers themselves and so cannot be covered: where it is open, no command runs.
 */
export function closeFolders(confinement: Confinement, folders: readonly string[], stateFolder: string): Confinement {
  const real = (path: string) => realPathOf(path) ?? path;
  const apart = (paths: string[]) => paths.filter((path) => !folders.some((folder) => isWithin(real(path), folder)));
  return {
    ...confinement,
    async run(command, boundary) {
      const grants = {
        readable: apart(boundary.readable),
        writable: apart(boundary.writable),
        downloads: apart(boundary.downloads),
      };
      const open = Object.values(grants).flat();
      const exposing = open.find((path) => isWithin(stateFolder, path));
      if (exposing) {
        const advice = "Set DEEPSEEK_MCP_STATE_DIR to a folder outside it.";
        return failure("state_readable", `Commands may read ${exposing}, which holds the state folder. ${advice}`);
      }
      const covers = outermost(folders)
        .filter((folder) => open.some((path) => isWithin(folder, path)))
        .map((path) => ({ path, isFolder: true }));
      return confinement.run(command, { ...boundary, ...grants, hidden: [...boundary.hidden, ...covers] });
    },
  };
}
