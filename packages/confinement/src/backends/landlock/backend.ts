import { constants as files, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { failure, isProgram, type Outcome } from "@understudy/base";
import { inheritedDescriptors } from "../../process/inherited.js";
import { launch } from "../../process/launch.js";
import { createMark } from "../../process/mark.js";
import type { Boundary } from "../boundary.js";
import type { Confinement } from "../confinement.js";
import { type Denial, deny } from "../denial.js";
import { type Access, accessOf } from "../flat/access.js";
import { withOwnFolders } from "../flat/environment.js";
import { listenForRefusals } from "../flat/refusals.js";
import { probe } from "../trial/probe.js";
import { seccompFilter } from "./filter.js";
import { landlockRules } from "./rules.js";
import { SUPERVISOR } from "./supervisor/index.js";
import { type Architecture, architectureOf } from "./system-calls.js";

const PERL = "/usr/bin/perl";

/** What a kernel lacks below each version of Landlock. */
const SHORTCOMINGS: [version: number, warning: string][] = [
  [2, "Before Linux 5.19, a confined command cannot rename or link a file into another folder. Install bubblewrap."],
  [6, "Before Linux 6.12, a confined command can send signals to your other processes. Install bubblewrap."],
];

export async function openLandlock(perl = PERL): Promise<Outcome<{ confinement: Confinement }>> {
  const architecture = process.platform === "linux" ? architectureOf(process.arch) : undefined;
  if (!architecture) return failure("unavailable", "It needs Linux on x86-64 or arm64.");
  if (!isProgram(perl)) return failure("unavailable", `It needs ${perl}. Install the "perl" package.`);
  let version = 0;
  const confinement = createLandlock(perl, architecture, (found) => {
    version = found;
  });
  const fault = await probe(confinement);
  if (fault) return failure("unavailable", `${fault} It needs Linux 5.13 or later, with Landlock turned on.`);
  const warnings = SHORTCOMINGS.flatMap(([needed, warning]) => (version < needed ? warning : []));
  return { ok: true, confinement: { ...confinement, findWarnings: async () => warnings } };
}

function policyOf(architecture: Architecture, boundary: Boundary, access: Access): string {
  const { rules, writable } = landlockRules(access);
  const values = Object.entries({ ...constants.errno, O_NOFOLLOW: files.O_NOFOLLOW });
  return [
    ...[...architecture.calls].map(([name, number]) => `call ${name} ${number}`),
    ...values.map(([name, value]) => `constant ${name} ${value}`),
    ...rules.map(([rights, path]) => `rule ${rights} ${path}`),
    ...writable.map((path) => `writable - ${path}`),
    ...boundary.ports.map((port) => `port ${port}`),
    `setting network ${boundary.network}`,
    `setting filter ${seccompFilter(architecture, boundary.network === "open").toString("hex")}`,
  ].join("\0");
}

function createLandlock(perl: string, architecture: Architecture, onVersion: (version: number) => void): Confinement {
  const inherited = inheritedDescriptors();
  return {
    name: "landlock",
    findWarnings: async () => [],
    mounts: false,
    async run(given, boundary) {
      const access = accessOf(boundary);
      const policy = join(boundary.privateFolder, "landlock-policy");
      writeFileSync(policy, policyOf(architecture, boundary, access));
      const command = withOwnFolders(given, boundary);
      const refusals = listenForRefusals(access, command.cwd);
      const seen: Denial[] = [];
      let fault: string | undefined;
      const ended = await launch({
        ...command,
        // Perl would otherwise complain of a locale that is not installed.
        env: { ...command.env, PERL_BADLANG: "0" },
        argv: [perl, "-e", SUPERVISOR, "--", policy, ...command.argv],
        mark: createMark(),
        inherited,
        onOutput(text) {
          refusals.hear(text);
          command.onOutput(text);
        },
        onEvent(line) {
          const [, kind, subject = ""] = /^(\w+) (.*)/.exec(line) ?? [];
          if (kind === "abi") onVersion(Number(subject));
          else if (kind === "fault") fault = subject;
          else if (kind === "network") seen.push(deny("network", subject));
          else if (kind === "port") seen.push(deny("port", subject));
          return undefined;
        },
      });
      if (!ended.ok) return ended;
      if (fault && !ended.stopped) return failure("launch_failed", `The command did not start: ${fault}.`);
      return { ...ended, denials: ended.exitCode === 0 ? [] : [...seen, ...refusals.denials()] };
    },
  };
}
