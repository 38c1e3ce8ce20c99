import { accessSync, constants, mkdirSync } from "node:fs";
import { type Confinement, describeBroken, tryPromises } from "@understudy/confinement";
import { createPathPolicy } from "@understudy/policy";
import { modeSchema, toolNamesFor } from "@understudy/tools";
import { jobsFolder, stateFailure } from "../records/record.js";
import { confinementName } from "../result/build.js";
import { whyNoMode } from "./admit.js";
import { trackedSecrets } from "./git/queries.js";
import { selectWorkspace } from "./select-workspace.js";
import type { Services } from "./services.js";

const MAX_NAMED_SECRETS = 10;

function checkRecords(stateDir: string) {
  try {
    mkdirSync(jobsFolder(stateDir), { recursive: true, mode: 0o700 });
    accessSync(jobsFolder(stateDir), constants.W_OK);
    return { ok: true, detail: stateDir };
  } catch (error) {
    return { ok: false, detail: stateFailure(`write under ${stateDir}`, error).message };
  }
}

async function secretWarnings({ root, options, env }: Services): Promise<string[]> {
  const tracked = await trackedSecrets(root, createPathPolicy({ options: options.tools }), env);
  if (tracked.length === 0) return [];
  const named = tracked.slice(0, MAX_NAMED_SECRETS).join(", ");
  return [`Git tracks secret files (${tracked.length}), so test code can read them from its objects: ${named}.`];
}

/** Has a real command try each promise of the sandbox. Null stands for one that cannot be tried here. */
async function checkConfinement(confinement: Confinement) {
  if (confinement.name === "none") return { ok: true, detail: confinement.name };
  const tried = await tryPromises(confinement);
  if (!tried.ok) return { ok: false, detail: tried.message };
  const broken = describeBroken(tried.promises);
  const a_command = Object.fromEntries(tried.promises.map(({ claim, holds }) => [claim, holds]));
  return { ok: !broken, detail: broken ?? confinement.name, a_command };
}

/** What this delegator can do here, and what is wrong. */
export async function inspect(services: Services) {
  const selected = await services.confinement;
  const objections = await Promise.all(modeSchema.options.map((mode) => whyNoMode(mode, services)));
  const confinement = await confinementName(services);
  return {
    confinement,
    capabilities: {
      modes: modeSchema.options.filter((_mode, index) => !objections[index]),
      tools: toolNamesFor("write", services.options.tools.enabled).filter((name) => name !== "Run" || selected.ok),
    },
    commands: selected.ok ? await checkConfinement(selected.confinement) : { ok: false, detail: selected.message },
    workspace: await selectWorkspace(undefined, services),
    records: checkRecords(services.stateDir),
    usage: services.usage.report(),
    warnings: [
      ...(selected.ok ? await selected.confinement.findWarnings() : [selected.message]),
      ...(await secretWarnings(services)),
    ],
  };
}
