import { fork } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createResultStore } from "../../src/index.js";
import { must, readContent, readerOf, temporaryFolder } from "../setup.js";

const QUOTA = 12_000_000;

test("eight processes share a nearly full folder while some are killed", async () => {
  const folder = await temporaryFolder();
  const store = createResultStore({ folder, max_bytes: QUOTA }, readContent);
  must(await store.save("fetch", readerOf("x".repeat(QUOTA * 0.8))));
  const execArgv = ["--import", "tsx", "--conditions", "understudy-source"];
  const writers = Array.from({ length: 8 }, (_, name) =>
    fork(join(import.meta.dirname, "crowd-writer.ts"), [folder, `${QUOTA}`, `${name}`], { execArgv }),
  );
  onTestFinished(() => void writers.map((writer) => writer.kill("SIGKILL")));
  await Promise.all(writers.map((writer) => once(writer, "message")));

  const reports = [];
  const victims = new Set();
  // The writer that has just saved is the likeliest to hold the lock when the next save begins.
  let latest;
  const watcher = watch(folder, (_event, name) => {
    if (name?.startsWith(".tmp-new-") && latest && victims.size < 3) victims.add(latest) && latest.kill("SIGKILL");
  });
  for (const writer of writers) {
    writer.on("message", (report) => {
      reports.push(report);
      latest = writer;
    });
    writer.send("go");
  }
  const endings = await Promise.all(writers.map((writer) => once(writer, "close")));
  watcher.close();

  expect(endings.filter(([code]) => code === 0)).toHaveLength(8 - victims.size);
  expect(victims.size).toBeGreaterThan(0);
  expect(new Set(reports.flatMap(({ code }) => (code === "STORE_BUSY" ? [] : (code ?? []))))).toEqual(
    new Set(["STORE_QUOTA"]),
  );
  const saved = reports.filter(({ id }) => id);
  expect(saved.length).toBeGreaterThan(20);
  for (const { id, seed } of saved) {
    expect(JSON.parse(must(await store.page(id, { offset: 0, limit: 1e6 })).page.text).content).toBe(seed.repeat(8000));
  }
  const entries = await Promise.all(
    (await readdir(folder, { recursive: true })).map((name) => stat(join(folder, name))),
  );
  const used = entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
  expect(used).toBeLessThanOrEqual(QUOTA);
  expect(used).toBeGreaterThan(QUOTA - 100_000);
});
