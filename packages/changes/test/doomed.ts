// Applies or undoes, and kills itself just before its nth change to any disk. It exits with 0 if there are fewer.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { applyChanges, openTree, undoChanges } from "../src/index.js";

const [action, root, folder, from, nth] = process.argv.slice(2);
let calls = 0;
for (const name of ["writeFile", "appendFile", "rename", "unlink", "mkdir", "rmdir", "chmod"]) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    if (++calls === Number(nth)) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
syncBuiltinESMExports();
await (action === "apply" ? applyChanges({ from, tree: openTree(root), folder }) : undoChanges({ folder, root }));
