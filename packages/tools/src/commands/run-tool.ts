import type { Tool } from "@understudy/agent-loop";
import type { Denial } from "@understudy/confinement";
import * as z from "zod";
import { toCount } from "../aliases.js";
import { describeTakenBack, nameSome } from "../landing/taken-back.js";
import { FRAME_CHARS } from "./output.js";
import type { CommandResult, CommandRunner } from "./runner-types.js";

const LEDGER_CHARS = 200;

const WITH_SHELL =
  "Run shell commands in a sandbox: tests, builds, scripts, inline code, file utilities, read-only git. No network, curl or installs. Each call is a new shell, and its processes end with it. Put temporary files in $TMPDIR. Long output is cut and keeps failures.";
const STRICT = "Run one test, build, lint or read-only git command. No shell syntax, inline code, network or installs.";

const inputSchema = z.object({
  command: z.union([z.string(), z.array(z.string())]),
  timeout_seconds: z.number().positive().optional(),
  workdir: z.string().optional(),
});

const DENIAL_WORDS: Record<Denial["kind"], string> = {
  loopback: "denied loopback",
  network: "denied the network:",
  read: "denied reading",
  write: "denied writing",
  secret: "hid the secret file",
  port: "denied this machine's port",
  variable: "did not pass the variable",
  limit: "limited",
  overlay: "runs on an overlay, which does not support",
};

export function createRunTool(runner: CommandRunner): Tool<z.output<typeof inputSchema>, CommandResult> {
  return {
    name: "Run",
    description: runner.hasShell ? WITH_SHELL : STRICT,
    inputSchema,
    readOnly: false,
    aliases: {
      names: [
        "bash",
        "shell",
        "exec",
        "run_command",
        "exec_command",
        "execute_command",
        "run_shell_command",
        "run_terminal_cmd",
      ],
      fields: {
        command: ["cmd", "argv", "command_line"],
        workdir: ["cwd", "dir", "directory", "working_dir", "working_directory"],
        timeout_seconds: ["timeout_sec", "timeout_secs", "timeout_s"],
      },
      convert(name, value) {
        const count = toCount(value);
        if (!(count > 0) || (name !== "timeout" && name !== "timeoutms")) return undefined;
        // A bare `timeout` is in seconds for some agents and in milliseconds for others.
        return { timeout_seconds: name === "timeout" && count < 1000 ? count : Math.ceil(count / 1000) };
      },
    },
    describe: ({ command }) => runner.label([command].flat().join(" "), LEDGER_CHARS),
    async execute({ command, timeout_seconds, workdir }, { signal }) {
      const outcome = await runner.run({ command, workdir, timeoutSeconds: timeout_seconds, signal });
      if (!outcome.ok) {
        const isScript = typeof command === "string" && /[\n;]|&&/.test(command.trim());
        const rest = isScript && outcome.message.startsWith("Refused") ? " No part of the script ran." : "";
        return { text: outcome.message + rest, error: outcome.code };
      }
      const { ok: _ok, ...result } = outcome;
      return {
        text: render(runner, result),
        data: result,
        ...(result.exitCode !== 0 && { unsuccessful: true }),
        ...(result.stopped && { error: result.stopped }),
      };
    },
  };
}

function render(runner: CommandRunner, result: CommandResult): string {
  const { exitCode, stopped, output, denials, doubt, landed, takenBack, layerOnly } = result;
  const endings = { timeout: "Timed out and was stopped. Output so far:", cancelled: "Cancelled." };
  const notes = [
    ...(takenBack.length > 0 ? [`[Taken back, so these are as they were: ${describeTakenBack(takenBack)}]`] : []),
    ...(landed.length > 0 ? [`[Changed: ${nameSome(landed)}]`] : []),
    ...(layerOnly.length > 0 ? [`[Ignored by git, so changed for your commands only: ${nameSome(layerOnly)}]`] : []),
    ...(doubt ? [`[${doubt}]`] : []),
    ...denials.map(
      ({ kind, subject, setting }) =>
        `[Sandbox ${DENIAL_WORDS[kind]} ${subject}${setting ? `; the operator's ${setting} allows it` : ""}]`,
    ),
  ];
  const ending = stopped ? endings[stopped] : `Exit code ${exitCode}`;
  const room = FRAME_CHARS - `${ending}\n\n`.length;
  return [ending, output.trimEnd(), runner.label(notes.join(" "), room)].filter(Boolean).join("\n");
}
