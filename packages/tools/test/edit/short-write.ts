// Run under a file size limit, which cuts a write short just as a full disk does.
import { join } from "node:path";
import { createPathPolicy } from "@understudy/policy";
import { save } from "../../src/edit/save.js";
import { takeSnapshot } from "../../src/workspace/snapshot.js";

process.on("SIGXFSZ", () => {});
const root = process.argv[2];
const files = { root, paths: createPathPolicy(), maxWriteBytes: 1_000_000 };
const place = { path: "a", absolute: join(root, "a") };
await save(files, place, Buffer.alloc(100_000, "x"), takeSnapshot(files, place, "judgeWrite")).catch((error) =>
  console.log(error.code),
);
