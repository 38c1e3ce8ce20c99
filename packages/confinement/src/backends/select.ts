import type { Environment } from "@understudy/base";
import { failure, type Outcome } from "@understudy/base";
import type { CommandOptions } from "../options.js";
import { openBubblewrap } from "./bubblewrap/backend.js";
import type { Confinement } from "./confinement.js";
import { createUnconfined } from "./none.js";

type Opened = Outcome<{ confinement: Confinement }>;

const BACK_ENDS: Record<"bubblewrap" | "landstrip", (env: Environment) => Promise<Opened>> = {
  bubblewrap: openBubblewrap,
  landstrip: async () => (await import("./landlock/backend.js")).openLandlock(),
};

/** The first back end that is seen to work here. It holds no state, so one serves a whole process. */
export async function selectConfinement(spec: {
  options: Pick<CommandOptions, "confinement">;
  env: Environment;
}): Promise<Opened> {
  const wanted = spec.options.confinement;
  if (wanted === "none") return { ok: true, confinement: createUnconfined() };
  const causes: string[] = [];
  for (const name of wanted === "auto" ? (["bubblewrap", "landstrip"] as const) : [wanted]) {
    const opened = await BACK_ENDS[name](spec.env);
    if (opened.ok) return opened;
    causes.push(`${name}: ${opened.message}`);
  }
  const otherwise = 'Inside a container that is already the boundary, set commands.confinement to "none".';
  return failure("no_confinement", `Commands cannot be confined, so Run is withheld. ${causes.join(" ")} ${otherwise}`);
}
