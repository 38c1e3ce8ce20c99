import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { sweepLayers } from "../src/index.js";
import { processesWith } from "./find-processes.js";
import { ALL, CONFINING, describeEach, makeFolder, openJob, SECRET, writeFiles } from "./fixtures.js";

const PATIENTLY = { timeout: 30_000 };
const onLinux = process.platform === "linux";

/** Starts a child that ignores SIGTERM and holds the output. On Linux it also has its own session and no environment. */
function stubbornChild(then) {
  const word = randomUUID();
  onTestFinished(() => {
    for (const pid of processesWith(word)) process.kill(pid, "SIGKILL");
  });
  const source = `
    process.on("SIGTERM", () => {});
    const script = "trap '' TERM; echo >started; n=0; while [ $n -lt 600 ]; do /bin/sleep 0.1; n=$((n+1)); done";
    const options = { detached: ${onLinux}, env: {}, stdio: "inherit" };
    require("node:child_process").spawn("/bin/sh", ["-c", script, "${word}"], options).unref();
    while (!require("node:fs").existsSync("started"));
    console.log("ok");
    ${then}`;
  return { word, source };
}

function startHolder(name, root, stateFolder, descriptors = []) {
  const holder = spawn(
    process.execPath,
    ["--conditions=understudy-source", "--import=tsx", join(import.meta.dirname, "holder.ts"), name, root, stateFolder],
    { stdio: ["ignore", "pipe", "inherit", ...descriptors] },
  );
  onTestFinished(() => void holder.kill("SIGKILL"));
  return holder;
}

const WAIT = "setTimeout(() => {}, 100_000)";

describeEach(ALL, (name) => {
  test("a command that exits leaves nothing running, and its result does not wait for a child", async () => {
    const { word, source } = stubbornChild("");
    expect(await openJob(name, makeFolder()).node(source)).toMatchObject({
      exitCode: 0,
      output: expect.stringMatching(/^ok\n/),
    });
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test("a timeout stops everything, gives the output so far and is no pass", async () => {
    const root = makeFolder();
    const { word, source } = stubbornChild(WAIT);
    let result;
    // A loaded machine may need longer to get as far as the first output.
    for (let seconds = 0.5; seconds < 40 && !result?.output.startsWith("ok\n"); seconds *= 2) {
      result = await openJob(name, root).node(source, { timeoutMs: seconds * 1000 });
    }
    expect(result).toMatchObject({ exitCode: null, stopped: "timeout", output: expect.stringMatching(/^ok\n/) });
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test.for(["cancel", "close"])("%s stops everything", async (how) => {
    const root = makeFolder();
    const { word, source } = stubbornChild(WAIT);
    const { node, layers } = openJob(name, root);
    const controller = new AbortController();
    const onOutput = vi.fn();
    const running = node(source, { signal: controller.signal, onOutput });
    await expect.poll(() => onOutput, PATIENTLY).toHaveBeenCalled();
    expect(processesWith(word)).not.toEqual([]);
    if (how === "cancel") controller.abort();
    else await layers.close();
    expect(await running).toMatchObject({ exitCode: null, stopped: "cancelled" });
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test("a cancel at any moment of the start leaves nothing running", async () => {
    const word = randomUUID();
    const { run } = openJob(name, makeFolder({ "wait.js": WAIT }));
    for (const delay of [0, 2, 4, 7, 11, 16, 25]) {
      expect((await run(["node", "wait.js", word], { signal: AbortSignal.timeout(delay) })).stopped).toBe("cancelled");
    }
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test("when the process that holds the layers is killed, its commands go, and a sweep takes the rest", async () => {
    const { word, source } = stubbornChild(WAIT);
    const root = writeFiles(makeFolder(), { "wait.cjs": source });
    const stateFolder = makeFolder();
    const holder = startHolder(name, root, stateFolder);
    await once(holder.stdout, "data");
    await sweepLayers(stateFolder, 0);
    expect(readdirSync(join(stateFolder, "jobs"))).toHaveLength(1);
    holder.kill("SIGKILL");
    await expect.poll(() => processesWith(word), { timeout: 10_000 }).toEqual([]);
    await sweepLayers(stateFolder, 0);
    expect([readdirSync(root), readdirSync(join(stateFolder, "jobs"))]).toEqual([["wait.cjs"], []]);
  });

  test("streams keep their order, input is closed, and signals behave as usual", async () => {
    const { shell, node } = openJob(name, makeFolder());
    expect((await shell("echo 1; echo 2 >&2; cat; echo 3; echo $CI >&2")).output).toBe("1\n2\n3\n1\n");
    expect((await shell("sh -c 'kill -TERM $$' 2>/dev/null; echo $?")).output).toMatch(/143\n$/);
    expect((await node("process.exit(7)")).exitCode).toBe(7);
    expect((await node('process.kill(process.pid, "SIGKILL")')).exitCode).toBe(137);
  });

  test("only the variables that the operator names are passed", async () => {
    const env = { ...process.env, DEEPSEEK_API_KEY: SECRET, DATABASE_URL: SECRET, WANTED: "yes" };
    const { output } = await openJob(name, makeFolder(), { env, options: { pass_env: ["WANTED"] } }).shell("env");
    expect(output).toContain("WANTED=yes");
    expect(output).not.toContain(SECRET);
  });
});

describeEach(ALL, (name) => {
  test("a script can write to /dev/stderr", async () => {
    expect((await openJob(name, makeFolder()).shell("echo warning >/dev/stderr")).output).toBe("warning\n");
  });
});

describeEach(CONFINING, (name) => {
  test.runIf(onLinux)("a file that the server inherited open is not handed on", async () => {
    const canary = openSync(join(makeFolder({ canary: SECRET }), "canary"), "r");
    onTestFinished(() => closeSync(canary));
    const source = 'console.log("read [" + require("fs").readFileSync(90) + "]")';
    const root = makeFolder({ "wait.cjs": source });
    const holder = startHolder(name, root, makeFolder(), [...Array(87).fill("ignore"), canary]);
    expect((await text(holder.stdout)).trim()).toBe("read []");
  });

  test.runIf(onLinux)("the environment of another process is closed, even of one that starts later", async () => {
    const { shell, layer } = openJob(name, makeFolder());
    const scratch = layer.scratch().folder;
    const running = shell(
      'cd "$TMPDIR"; echo >started; until [ -e go ]; do sleep 0.02; done; cat /proc/$(cat pid)/environ /proc/self/environ',
    );
    await expect.poll(() => readdirSync(scratch), PATIENTLY).toContain("started");
    const other = spawn("/bin/sleep", ["60"], { env: { TOKEN: SECRET } });
    onTestFinished(() => void other.kill());
    writeFiles(scratch, { pid: String(other.pid), go: "" });
    const { output } = await running;
    expect(output).toContain("CI=1");
    expect(output).not.toContain(SECRET);
  });
});
