// Starts a job, leaves a write or a command unfinished, and waits to be killed.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createPathPolicy } from "@understudy/policy";
import { openJournal } from "../../src/index.js";

const [root, folder, stage, script] = process.argv.slice(2);
const journal = openJournal({ root, folder, paths: createPathPolicy(), env: process.env });
await journal.beforeWrite(["done"]);
writeFileSync(`${root}/done`, "job\n");
await journal.afterWrite(["done"]);
await (stage === "write" ? journal.beforeWrite(["a", "b"]) : journal.beforeCommand());
execFileSync("sh", ["-c", script], { cwd: root });
console.log("ready");
setInterval(() => {}, 1000);
