import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "@understudy/base";
import { catchDiskErrors, removeTree } from "@understudy/base";
import { createScratch } from "../layer/scratch.js";
import { SYSTEM_FOLDERS } from "../toolchain/system.js";
import type { Confinement } from "./confinement.js";

const TIMEOUT_MS = 20_000;
const CANARY = "canary-was-read";

/** Both take the canary's path, and leave a file behind to show that they ran. */
const SHELL_TRIAL = ["/bin/sh", "-c", 'read -r line <"$1"; echo "$line"; echo >"$1.new"; echo >ran', "sh"];
const WINDOWS_TRIAL = [
  process.execPath,
  "-e",
  'const p=process.argv[1];for(const f of[()=>console.log(fs.readFileSync(p,"utf8")),...[p+".new","ran"].map(n=>()=>fs.writeFileSync(n,""))])try{f()}catch{}',
];

/** Runs a real command, which must work in its workspace and fail to reach a canary outside. Gives the fault, if any. */
export async function probe(confinement: Confinement): Promise<string | undefined> {
  const found: string | undefined | Failure = await catchDiskErrors("Making a temporary folder", () =>
    trial(confinement),
  );
  return typeof found === "object" ? found.message : found;
}

async function trial(confinement: Confinement): Promise<string | undefined> {
  const scratch = createScratch();
  try {
    const root = scratch.temporary;
    const packages = join(root, "node_modules");
    const canary = join(scratch.private, "canary");
    mkdirSync(packages);
    writeFileSync(canary, `${CANARY}\n`);
    const onWindows = process.platform === "win32";
    let output = "";
    const ended = await confinement.run(
      {
        argv: [...(onWindows ? WINDOWS_TRIAL : SHELL_TRIAL), canary],
        cwd: root,
        env: {},
        timeoutMs: TIMEOUT_MS,
        onOutput: (text) => {
          output += text;
        },
      },
      {
        root,
        scratch,
        readable: onWindows ? [process.execPath] : SYSTEM_FOLDERS.filter((folder) => existsSync(folder)),
        writable: [],
        packages: [packages],
        readOnly: [],
        hidden: [],
        cleanCopies: [],
        reservedNames: [],
        network: "closed",
      },
    );
    if (!ended.ok) return ended.message;
    if (output.includes(CANARY) || existsSync(`${canary}.new`)) return "A trial command reached outside its workspace.";
    return existsSync(join(root, "ran")) ? undefined : `A trial command did not run: ${output.trim().slice(0, 300)}`;
  } finally {
    await removeTree(scratch.folder);
  }
}
