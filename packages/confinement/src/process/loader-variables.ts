import type { Command } from "./command.js";

/** They make a program load code as it starts, perhaps from the workspace: an empty entry means the current folder. */
const LOADS_CODE = /^(?:LD_|DYLD_|BASH_|PERL|(?:ENV|GCONV_PATH|LOCPATH|SHELLOPTS|PS4)$)/;

/** Put before a command, it starts that command unchanged. */
export const THROUGH_SHELL = ["/bin/sh", "-c", 'exec "$@"', "sh"];

/** Sets such variables only inside the sandbox, since the programs that build it run unconfined. */
export function withLoaderVariablesInside(command: Command): Command {
  const variables = Object.entries(command.env);
  const held = variables.filter(([name]) => LOADS_CODE.test(name));
  if (held.length === 0) return command;
  // `env` would take a program whose path holds `=` for one more variable.
  return {
    ...command,
    env: Object.fromEntries(variables.filter(([name]) => !LOADS_CODE.test(name))),
    argv: ["/usr/bin/env", ...held.map((pair) => pair.join("=")), ...THROUGH_SHELL, ...command.argv],
  };
}
