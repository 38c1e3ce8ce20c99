import type { Environment } from "@understudy/base";
import { failure, type Outcome } from "@understudy/base";
import type { CommandOptions } from "../options.js";
import { openBubblewrap } from "./bubblewrap/backend.js";
import type { Confinement, ConfinementName } from "./confinement.js";
import { createUnconfined } from "./none.js";

type Opened = Outcome<{ confinement: Confinement }>;
type BackEnd = Exclude<ConfinementName, "none">;

const BACK_ENDS: Record<BackEnd, (env: Environment) => Promise<Opened>> = {
  bubblewrap: openBubblewrap,
  landlock: async () => (await import("./landlock/backend.js")).openLandlock(),
  seatbelt: async () => (await import("./seatbelt/backend.js")).openSeatbelt(),
};

interface System {
  /** Strongest first. */
  backEnds: BackEnd[];
  /** What to do when none of them works. */
  advice: string;
}

const UNCONFINED = 'To run commands with all your rights instead, set commands.confinement to "none".';
const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = {
  linux: {
    backEnds: ["bubblewrap", "landlock"],
    advice: 'Inside a container that is already the boundary, set commands.confinement to "none".',
  },
  darwin: { backEnds: ["seatbelt"], advice: UNCONFINED },
  win32: { backEnds: [], advice: `Native Windows has no back end: start the server inside WSL 2. ${UNCONFINED}` },
};

const withheld = (...sentences: string[]) =>
  failure("no_confinement", ["Commands cannot be confined, so Run is withheld.", ...sentences].join(" "));

/** The first back end that is seen to work here. It holds no state, so one serves a whole process. */
export async function selectConfinement(spec: {
  options: Pick<CommandOptions, "confinement">;
  env: Environment;
}): Promise<Opened> {
  const wanted = spec.options.confinement;
  if (wanted === "none") return { ok: true, confinement: createUnconfined() };
  const { backEnds, advice } = SYSTEMS[process.platform] ?? { backEnds: [], advice: UNCONFINED };
  const candidates = backEnds.filter((name) => wanted === "auto" || wanted === name);
  if (candidates.length === 0 && backEnds.length > 0) {
    return withheld(`commands.confinement is "${wanted}", which this system does not have. Set it to "auto".`);
  }
  const causes: string[] = [];
  for (const name of candidates) {
    const opened = await BACK_ENDS[name](spec.env);
    if (opened.ok) return opened;
    causes.push(`${name}: ${opened.message}`);
  }
  return withheld(...causes, advice);
}
