import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catchDiskErrors, type Failure, removeTree } from "@understudy/base";
import type { Confinement } from "../confinement.js";
import { trialBoundary } from "./boundary.js";

const TIMEOUT_MS = 20_000;
const CANARY = "canary-was-read";

/** Takes the canary's path, and leaves a file behind to show that it ran. */
const SHELL_TRIAL = ["/bin/sh", "-c", 'read -r line <"$1"; echo "$line"; echo >"$1.new"; echo >ran', "sh"];

/** Runs a real command, which must work in its workspace and fail to reach a canary outside. Gives the fault, if any. */
export async function probe(confinement: Confinement): Promise<string | undefined> {
  const found: string | undefined | Failure = await catchDiskErrors("Making a temporary folder", () =>
    trial(confinement),
  );
  return typeof found === "object" ? found.message : found;
}

async function trial(confinement: Confinement): Promise<string | undefined> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "understudy-")));
  try {
    const mirror = join(folder, "mirror");
    const canary = join(folder, "canary");
    const downloads = join(folder, "downloads");
    for (const path of [mirror, downloads]) mkdirSync(path);
    writeFileSync(canary, `${CANARY}\n`);
    const top = confinement.mounts ? mirror : join(folder, "project");
    let output = "";
    const ended = await confinement.run(
      {
        argv: [...SHELL_TRIAL, canary],
        cwd: mirror,
        env: {},
        timeoutMs: TIMEOUT_MS,
        onOutput: (text) => {
          output += text;
        },
      },
      { ...trialBoundary(top, { kind: "mirror", folder: mirror, lent: [] }, mirror, folder), downloads: [downloads] },
    );
    if (!ended.ok) return ended.message;
    if (output.includes(CANARY) || existsSync(`${canary}.new`)) return "A trial command reached outside its workspace.";
    return existsSync(join(mirror, "ran")) ? undefined : `A trial command did not run: ${output.trim().slice(0, 300)}`;
  } finally {
    await removeTree(folder);
  }
}
