import { execFile } from "node:child_process";
import type { Environment } from "@understudy/base";
import { failure, findProgram, type Outcome } from "@understudy/base";
import { inheritedDescriptors } from "../../process/inherited.js";
import { EVENTS_FD, launch, throughGate } from "../../process/launch.js";
import { withLoaderVariablesInside } from "../../process/loader-variables.js";
import type { Confinement } from "../confinement.js";
import { probe } from "../trial/probe.js";
import { holdMergedView } from "./merged-view.js";
import { planMounts } from "./mounts.js";
import { prepareSetup } from "./setup.js";
import { mountThroughUnshare } from "./unshare.js";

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
  let fault: string | undefined;
  for (const features of BEST_FIRST) {
    const confinement = createBubblewrap(program, features);
    fault = await probe(confinement);
    if (!fault) return { ok: true, confinement };
  }
  return failure("unavailable", `${fault} ${BLOCKED_FIX}`);
}

function createBubblewrap(program: string, features: Features): Confinement {
  const inherited = inheritedDescriptors();
  return {
    name: "bubblewrap",
    async findWarnings() {
      const version = await new Promise<string>((done) =>
        execFile(program, ["--version"], { env: {} }, (_, printed) => done(printed)),
      );
      return / 0\.(?:\d|1[01])\./.test(version) ? [OLD_VERSION] : [];
    },
    mounts: true,
    async run(given, boundary) {
      const { view, top } = boundary;
      const command = withLoaderVariablesInside(given);
      const outer =
        view.kind === "overlay" && !features.overlays ? mountThroughUnshare(view, boundary.privateFolder) : undefined;
      if (outer && !outer.ok) return outer;
      const ports =
        boundary.ports.length > 0
          ? await (await import("./ports.js")).forwardPorts(boundary.ports, boundary.privateFolder)
          : undefined;
      const setup = prepareSetup(planMounts({ ...boundary, view: outer?.view ?? view }, features.overlays));
      const merged = view.kind === "overlay" ? holdMergedView(view, top) : undefined;
      let hasStarted = false;
      let setupOutput = "";
      const ended = await launch({
        ...command,
        cwd: "/",
        argv: [
          ...(outer?.argv ?? []),
          ...[program, ...ISOLATION, ...(outer?.identity ?? []), "--json-status-fd", EVENTS_FD],
          ...(features.nestingBan ? ["--disable-userns"] : []),
          ...(boundary.network === "open" ? ["--share-net"] : []),
          ...setup.args,
          ...(ports?.args ?? []),
          ...["--remount-ro", "/", "--", ...(ports?.argv ?? []), ...throughGate(command.cwd), ...command.argv],
        ],
        inputs: setup.inputs,
        inherited,
        onOutput(text) {
          if (hasStarted) command.onOutput(text);
          else setupOutput += text;
        },
        onEvent: (line) => merged?.hear(line),
        async onGate() {
          const fault = await merged?.take();
          setupOutput += fault ?? "";
          hasStarted = !fault;
          return hasStarted;
        },
      }).finally(() => {
        setup.close();
        ports?.close();
      });
      if (ended.ok && (hasStarted || ended.stopped)) return { ...ended, denials: [], merged: merged?.held() };
      merged?.held()?.release();
      const cause = setupOutput.trim().slice(0, MAX_ERROR_CHARS);
      return ended.ok ? failure("launch_failed", `The command did not start: ${cause}.`) : ended;
    },
  };
}
