import { launchWithoutShell } from "@understudy/confinement";
import { expect, test } from "vitest";

async function run(argv, limits = {}) {
  let output = "";
  const onOutput = (text) => {
    output += text;
  };
  const ended = await launchWithoutShell({
    argv,
    cwd: ".",
    env: { ONLY: "this" },
    timeoutMs: 60_000,
    onOutput,
    ...limits,
  });
  return { ...ended, output };
}

const node = (source) => [process.execPath, "-e", source];

test("gives the exit code and the output, with only the environment given", async () => {
  const result = await run(node("console.error(process.env.ONLY, process.env.VITEST); process.exit(3)"));
  expect(result).toEqual({ ok: true, exitCode: 3, output: "this undefined\n" });
});

test("tells a timeout, a cancel and a missing program apart", async () => {
  const waits = node("setTimeout(() => {}, 100_000)");
  expect(await run(waits, { timeoutMs: 50 })).toMatchObject({ exitCode: null, stopped: "timeout" });
  expect(await run(waits, { signal: AbortSignal.timeout(50) })).toMatchObject({ exitCode: null, stopped: "cancelled" });
  expect(await run(["/no/such/program"])).toMatchObject({ ok: false, code: "launch_failed" });
});
