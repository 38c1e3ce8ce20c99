import { chownSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { MAIN, setUp } from "./setup.js";

/** A copy of the built server, after its first run. */
async function launched() {
  const { home, env } = await setUp();
  cpSync(dirname(MAIN), join(home, "dist"), { recursive: true });
  const version = async () =>
    (await execa(process.execPath, ["dist/main.js", "--version"], { cwd: home, env, extendEnv: false })).stdout;
  expect(await version()).toBe(manifest.version);
  const folder = join(home, ".cache/understudy");
  return { version, cache: join(folder, readdirSync(folder)[0]), program: join(home, "dist/program.js") };
}

test("the next run takes the compiled code as it is", async () => {
  const { version, cache } = await launched();
  const { ino } = statSync(cache);
  expect(await version()).toBe(manifest.version);
  expect(statSync(cache).ino).toBe(ino);
});

test.each([
  ["emptied", () => ""],
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["overwritten in the middle", (bytes) => bytes.fill(7, 5000, 90_000)],
])("compiled code that was %s is made anew", async (_, damage) => {
  const { version, cache } = await launched();
  const damaged = Buffer.from(damage(readFileSync(cache)));
  writeFileSync(cache, damaged);
  expect(await version()).toBe(manifest.version);
  expect(readFileSync(cache).equals(damaged)).toBe(false);
});

test("an update of the same length does not run the old code", async () => {
  const { version, program } = await launched();
  const updated = manifest.version.replace(/\d/g, "9");
  writeFileSync(program, readFileSync(program, "utf8").replaceAll(`"${manifest.version}"`, `"${updated}"`));
  expect(await version()).toBe(updated);
});

test.runIf(process.getuid?.() === 0)("another user's compiled code is not used", async () => {
  const { version, cache } = await launched();
  chownSync(cache, 54321, 54321);
  await version();
  expect(statSync(cache).uid).toBe(0);
});

test.each(["", ".", join(MAIN, "no-folder")])(
  "with HOME=%j it runs, and keeps nothing in the workspace",
  async (HOME) => {
    const { run, home } = await setUp();
    expect((await run(["--version"], { HOME, USERPROFILE: HOME })).stdout).toBe(manifest.version);
    expect(existsSync(join(home, ".cache"))).toBe(false);
  },
);
