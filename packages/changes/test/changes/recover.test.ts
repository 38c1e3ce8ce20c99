import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, it, vi } from "vitest";
import { recoverJournal } from "../../src/index.js";
import { createProject, KINDS, ok } from "./project.js";

async function killedDuring(project, stage, script) {
  const job = project.startJob();
  const program = fileURLToPath(new URL("doomed-job.ts", import.meta.url));
  const args = ["--import=tsx", "--conditions=understudy-source", program, project.root, job.folder, stage, script];
  const child = spawn(process.execPath, args, { env: project.env, stdio: ["ignore", "pipe", "inherit"] });
  await once(child.stdout, "data");
  child.kill("SIGKILL");
  await vi.waitUntil(() => statSync(join(job.folder, "scratch", "alive")).size > 0, { timeout: 30_000 });
  // File times move in ticks.
  await setTimeout(30);
  return job;
}

it.each(KINDS)("tells a killed command's changes from the user's later ones, in a %s folder", async (kind) => {
  const project = createProject(kind, { a: "a\n", b: "b\n", c: "c\n", done: "d\n", "x/gone": "g\n", "y/moved": "m\n" });
  project.write({ b: "dirty\n" });
  const job = await killedDuring(project, "command", "echo job > a; echo job > b; rm x/gone; mkdir n; echo n > n/new");
  project.sh("echo user >> b; echo user > c; echo user > later; mv y z");
  ok(await recoverJournal(job.folder, job));
  ok(await recoverJournal(job.folder, job));
  expect(readdirSync(job.folder)).toEqual(["blobs", "changes.jsonl"]);
  expect(await job.listed()).toEqual({ a: "modified", done: "modified", "n/new": "created", "x/gone": "deleted" });
  expect((await job.undo()).skipped).toEqual(["b", "c", "later", "y/moved", "z/moved"]);
  expect(["a", "b", "c", "x/gone", "n"].map(project.read)).toEqual(["a\n", "job\nuser\n", "user\n", "g\n", null]);
  await job.undo(["b"]);
  expect(project.read("b")).toBe("dirty\n");
  await job.redo(["b"]);
  expect(project.read("b")).toBe("job\nuser\n");
});

it("undoes a write that was cut short, and not the user's edit to a file it never reached", async () => {
  const project = createProject("small", { a: "a\n", b: "b\n" });
  const job = await killedDuring(project, "write", "printf hal > a");
  project.write({ b: "user\n" });
  expect(await job.listed()).toEqual({ done: "created" });
  ok(await recoverJournal(job.folder, job));
  expect((await job.undo()).restored).toEqual(["a", "done"]);
  expect(["a", "b"].map(project.read)).toEqual(["a\n", "user\n"]);
});

it("undoes the staged file of a killed write, and leaves older and later files of that shape", async () => {
  const project = createProject("small", { a: "a\n", "a.20270101": "older\n" });
  await setTimeout(60);
  const job = await killedDuring(project, "write", "printf hal > a.1655712102");
  project.write({ "a.20270102": "later\n" });
  ok(await recoverJournal(job.folder, job));
  expect((await job.undo()).restored).toEqual(["a.1655712102", "done"]);
  expect(["a", "a.20270101", "a.20270102"].map(project.read)).toEqual(["a\n", "older\n", "later\n"]);
});
