import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processesWith } from "./find-processes.js";
import { CONFINING, describeEach, makeFolder, openRunner, read, SECRET, writeFiles } from "./fixtures.js";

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

function startHolder(name, root, descriptors = []) {
  const holder = spawn(
    process.execPath,
    ["--conditions=understudy-source", "--import=tsx", join(import.meta.dirname, "holder.ts"), name, root],
    { stdio: ["ignore", "inherit", "inherit", ...descriptors], env: { ...process.env, TMPDIR: makeFolder() } },
  );
  onTestFinished(() => void holder.kill("SIGKILL"));
  return holder;
}

const WAIT = "setTimeout(() => {}, 100_000)";

describeEach([...CONFINING, "none"], (name) => {
  test("a command that exits leaves nothing running, and its result does not wait for a child", async () => {
    const { word, source } = stubbornChild("");
    expect(await openRunner(name, makeFolder()).node(source)).toMatchObject({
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
      const { node } = openRunner(name, root, { options: { max_timeout_seconds: seconds } });
      result = await node(source, { timeoutSeconds: 1000 });
    }
    expect(result).toMatchObject({ exitCode: null, stopped: "timeout", output: expect.stringMatching(/^ok\n/) });
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test.for(["cancel", "close"])("%s stops everything", async (how) => {
    const root = makeFolder();
    const { word, source } = stubbornChild(WAIT);
    const { node, runner } = openRunner(name, root);
    const controller = new AbortController();
    const running = node(source, { signal: controller.signal });
    await expect.poll(() => existsSync(join(root, "started")), PATIENTLY).toBe(true);
    expect(processesWith(word)).not.toEqual([]);
    if (how === "cancel") controller.abort();
    else await runner.close();
    expect(await running).toMatchObject({ exitCode: null, stopped: "cancelled" });
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test("a cancel at any moment of the start leaves nothing running", async () => {
    const word = randomUUID();
    const { run } = openRunner(name, makeFolder({ "wait.js": WAIT }));
    for (const delay of [0, 2, 4, 7, 11, 16, 25]) {
      expect((await run(["node", "wait.js", word], { signal: AbortSignal.timeout(delay) })).stopped).toBe("cancelled");
    }
    await expect.poll(() => processesWith(word), PATIENTLY).toEqual([]);
  });

  test("when the process that holds the runner is killed, its commands and placeholders go too", async () => {
    const { word, source } = stubbornChild(WAIT);
    const root = writeFiles(makeFolder(), { "wait.cjs": source });
    const holder = startHolder(name, root);
    await expect.poll(() => existsSync(join(root, "started")), PATIENTLY).toBe(true);
    holder.kill("SIGKILL");
    await expect.poll(() => processesWith(word), { timeout: 10_000 }).toEqual([]);
    await expect.poll(() => readdirSync(root).sort(), { timeout: 10_000 }).toEqual(["started", "wait.cjs"]);
  });

  test("streams keep their order, input is closed, and signals behave as usual", async () => {
    const { shell, node } = openRunner(name, makeFolder());
    expect((await shell("echo 1; echo 2 >&2; cat; echo 3; echo $CI >&2")).output).toBe("1\n2\n3\n1\n");
    expect((await shell("sh -c 'kill -TERM $$' 2>/dev/null; echo $?")).output).toMatch(/143\n$/);
    expect((await node("process.exit(7)")).exitCode).toBe(7);
    expect((await node('process.kill(process.pid, "SIGKILL")')).exitCode).toBe(137);
  });

  test("only the variables that the operator names are passed", async () => {
    const env = { ...process.env, DEEPSEEK_API_KEY: SECRET, DATABASE_URL: SECRET, WANTED: "yes" };
    const { output } = await openRunner(name, makeFolder(), { env, options: { pass_env: ["WANTED"] } }).shell("env");
    expect(output).toContain("WANTED=yes");
    expect(output).not.toContain(SECRET);
  });
});

describeEach(["bubblewrap", "none"], (name) => {
  test("a script can write to /dev/stderr", async () => {
    expect((await openRunner(name, makeFolder()).shell("echo warning >/dev/stderr")).output).toBe("warning\n");
  });
});

describeEach(CONFINING, (name) => {
  test.runIf(onLinux)("a file that the server inherited open is not handed on", async () => {
    const canary = openSync(join(makeFolder({ canary: SECRET }), "canary"), "r");
    onTestFinished(() => closeSync(canary));
    const source =
      'const fs = require("fs"); fs.writeFileSync("seen", "read:"); fs.appendFileSync("seen", fs.readFileSync(90))';
    const root = makeFolder({ "wait.cjs": source });
    await once(startHolder(name, root, [...Array(87).fill("ignore"), canary]), "exit");
    expect(read(root, "seen")).toBe("read:");
  });

  test.runIf(onLinux)("the environment of another process is closed, even of one that starts later", async () => {
    const root = makeFolder();
    const running = openRunner(name, root).shell(
      "echo >started; until [ -e go ]; do sleep 0.02; done; cat /proc/$(cat pid)/environ /proc/self/environ",
    );
    await expect.poll(() => existsSync(join(root, "started")), PATIENTLY).toBe(true);
    const other = spawn("/bin/sleep", ["60"], { env: { TOKEN: SECRET } });
    onTestFinished(() => void other.kill());
    writeFiles(root, { pid: String(other.pid), go: "" });
    const { output } = await running;
    expect(output).toContain("CI=1");
    expect(output).not.toContain(SECRET);
  });
});
