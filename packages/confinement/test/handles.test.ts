import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { createServer } from "node:net";
import { ifReachable } from "@understudy/base";
import { expect, onTestFinished, test } from "vitest";
import { ALL, commitAll, describeEach, makeFolder, openJob } from "./fixtures.js";

const openFiles = () =>
  readdirSync("/proc/self/fd").flatMap((number) => ifReachable(() => readlinkSync(`/proc/self/fd/${number}`)) ?? []);

describeEach(ALL, (name) => {
  test.runIf(process.platform === "linux")("closing releases every file and socket of a job", async () => {
    const server = createServer((socket) =>
      socket
        .on("error", () => {})
        .resume()
        .write("hello"),
    ).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address();
    const root = commitAll(makeFolder({ "a.pem": "" }));
    async function runJob() {
      const job = openJob(name, root, { options: { allow_ports: [port] } });
      await job.shell("echo >made", { isCheck: true });
      await job.attempt(["no-such-program"]);
      const branch = job.branch();
      await branch.shell("sleep 60", { timeoutMs: 20 });
      const connected = new Promise((onOutput) =>
        branch.node(`net.connect(${port}, "127.0.0.1").pipe(process.stdout)`, { onOutput }),
      );
      await connected;
      await job.layers.close();
    }
    // Node opens a few files of its own on first use.
    await runJob();
    const files = openFiles();
    await runJob();
    await expect.poll(() => openFiles().filter((file) => !files.includes(file)), { timeout: 20_000 }).toEqual([]);
    await expect.poll(() => openFiles().length, { timeout: 20_000 }).toBeLessThanOrEqual(files.length);
  });
});
