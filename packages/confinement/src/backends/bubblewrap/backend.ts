import { execFile } from "node:child_process";
import type { Environment } from "@understudy/base";
import { failure, findProgram, type Outcome } from "@understudy/base";
import type { Confinement } from "../confinement.js";
import { probe } from "../probe.js";
import { EVENTS_FD, launch } from "../../process/launch.js";
import { withLoaderVariablesInside } from "../../process/loader-variables.js";
import { inheritedDescriptors } from "./inherited.js";
import { planMounts, shownPath } from "./mounts.js";
import { makePlaceholders } from "./placeholders.js";
import { prepareSetup } from "./setup.js";

/** Bubblewrap takes 9,000 arguments, and each mount is slower than the one before. */
const MAX_MOUNTS = 2000;
const MAX_ERROR_CHARS = 400;
const ISOLATION = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"];

interface Features {
  /** From version 0.11, on Linux 5.11. */
  overlays: boolean;
  /** From version 0.8. */
  nestingBan: boolean;
}

const BEST_FIRST: Features[] = [
  { overlays: true, nestingBan: true },
  { overlays: false, nestingBan: true },
  { overlays: false, nestingBan: false },
];

const BLOCKED_FIX =
  "It needs unprivileged user namespaces: on Ubuntu 24.04 load the bwrap-userns-restrict AppArmor profile.";
const OLD_VERSION =
  "Bubblewrap before 0.12 can follow a link that is planted while it sets up. Upgrade it, or run one job at a time in a workspace.";

export async function openBubblewrap(env: Environment): Promise<Outcome<{ confinement: Confinement }>> {
  if (process.platform !== "linux") return failure("unavailable", "It runs on Linux only.");
  // This program runs unconfined, so one that a project brought along will not do.
  const searchPath = env.PATH?.split(":").filter((folder) => !/\/(?:node_modules|\.?venv)\//.test(folder));
  const program = findProgram("bwrap", { PATH: searchPath?.join(":") });
  if (!program) return failure("unavailable", 'bwrap is not on PATH. Install the "bubblewrap" package.');
  let version: Promise<string> | undefined;
  let fault: string | undefined;
  for (const features of BEST_FIRST) {
    const confinement = createBubblewrap(program, features);
    const trial = probe(confinement);
    // Started second, since the trial takes longer and runs meanwhile.
    version ??= new Promise((done) => execFile(program, ["--version"], { env: {} }, (_, out) => done(out)));
    fault = await trial;
    if (fault) continue;
    const warnings = / 0\.(?:\d|1[01])\./.test(await version) ? [OLD_VERSION] : [];
    return { ok: true, confinement: { ...confinement, warnings } };
  }
  return failure("unavailable", `${fault} ${BLOCKED_FIX}`);
}

function createBubblewrap(program: string, features: Features): Confinement {
  const inherited = inheritedDescriptors();
  return {
    name: "bubblewrap",
    warnings: [],
    mountsAtOrigin: true,
    async run(given, boundary) {
      const command = withLoaderVariablesInside(given);
      const placeholders = makePlaceholders(boundary);
      try {
        const mounts = planMounts(boundary, placeholders.folders, features.overlays);
        if (mounts.length > MAX_MOUNTS) return tooManyMounts(boundary.hidden.length);
        const setup = prepareSetup(mounts, inherited);
        let hasRun = false;
        let firstOutput = "";
        const ended = await launch({
          ...command,
          argv: [
            ...[program, ...ISOLATION, "--json-status-fd", EVENTS_FD],
            ...(features.nestingBan ? ["--disable-userns"] : []),
            ...(boundary.network === "open" ? ["--share-net"] : []),
            ...setup.args,
            ...["--remount-ro", "/", "--chdir", shownPath(boundary, command.cwd), "--"],
            ...command.argv.map((word) => shownPath(boundary, word)),
          ],
          placeholders: placeholders.folders,
          inputs: setup.inputs,
          onOutput(text) {
            firstOutput ||= text.slice(0, MAX_ERROR_CHARS);
            command.onOutput(text);
          },
          onEvent(line) {
            hasRun ||= line.includes('"exit-code"');
            return undefined;
          },
        }).finally(setup.close);
        if (!ended.ok) return ended;
        // A failure to set up also exits with 1, but reports no exit code.
        if (!hasRun && ended.exitCode === 1) {
          return failure("launch_failed", `The command did not start: ${firstOutput.trim()}.`);
        }
        return { ...ended, denials: [], sealed: placeholders.intact() };
      } finally {
        await placeholders.remove();
      }
    },
  };
}

const tooManyMounts = (secrets: number) =>
  failure(
    "too_many_mounts",
    `The workspace needs more than ${MAX_MOUNTS} mounts (${secrets} for secret files). List fixtures in tools.secret_path_exceptions, open a smaller folder, or set commands.confinement to "landstrip".`,
  );
