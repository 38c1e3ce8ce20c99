import type { Command } from "../../process/command.js";
import { withLoaderVariablesInside } from "../../process/loader-variables.js";
import type { Boundary } from "../boundary.js";

/** Readies a command for a back end that has no /tmp or home of its own to mount. */
export function withOwnFolders(command: Command, { home, temporary }: Boundary, javaOptions: string[] = []): Command {
  // Java ignores HOME and TMPDIR.
  const options = [`-Duser.home="${home.shownAt}"`, `-Djava.io.tmpdir="${temporary.shownAt}"`, ...javaOptions];
  const JAVA_TOOL_OPTIONS = [...options, command.env.JAVA_TOOL_OPTIONS ?? []].flat().join(" ");
  return withLoaderVariablesInside({ ...command, env: { ...command.env, JAVA_TOOL_OPTIONS } });
}
