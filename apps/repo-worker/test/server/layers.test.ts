import { expect, test } from "vitest";
import { BROKEN_SUM, CHECK, SUM_PROJECT } from "../support/project.js";
import { everythingUnder, serve, setStage } from "../support/stage.js";
import { finish, fixSum, gate, run } from "../support/steps.js";

const WRITE = { objective: "Fix sum.", mode: "write" };

test("a command in verify mode cannot remove the user's ignored files", async () => {
  const files = { ...SUM_PROJECT, ".gitignore": "uploads/\n", "uploads/a.png": "a" };
  const { delegate, repo } = await serve([run("rm -r uploads README.md"), finish()], { files });
  const result = await delegate({ objective: "Look.", mode: "verify" });
  expect(result).toMatchObject({ deleted_files: [], warnings: [expect.stringContaining("README.md")] });
  expect(["uploads/a.png", "README.md"].map(repo.has)).toEqual([true, true]);
});

test("a check does not see what the worker left in an ignored folder", async () => {
  const files = { ...SUM_PROJECT, "check.js": 'import "./dist/built.js";' };
  const steps = [fixSum, run("mkdir dist && touch dist/built.js"), run("node check.js"), finish()];
  const { delegate, repo } = await serve(steps, { files });
  const result = await delegate({ ...WRITE, verification: ["node check.js"] });
  expect(result).toMatchObject({ status: "partial", verification: [{ exit_code: 1 }] });
  expect(repo.has("dist")).toBe(false);
});

test("what commands left on a layer is deleted, by a running server and by one that exits at once", async () => {
  const steps = [run("mkdir dist && seq 41414 41416 > dist/built.js"), run("cat dist/built.js > /dev/null"), finish()];
  const { script, start, cli, stateDir } = await setStage({ env: { DEEPSEEK_MCP_LAYER: "overlay" } });
  const isLeft = () => everythingUnder(stateDir).includes("41415");
  script(steps);
  expect(await cli(["run", "--mode", "verify", "Look."])).toMatchObject({ exitCode: 0 });
  expect(isLeft()).toBe(false);

  const pause = gate();
  script(steps.with(-1, pause));
  const pending = (await start()).delegate({ objective: "Look.", mode: "verify" });
  await pause.reached;
  expect(isLeft()).toBe(true);
  pause.open();
  await pending;
  await expect.poll(isLeft).toBe(false);
});

test("a job whose changes were stashed is not completed", async () => {
  const pause = gate();
  const { delegate, repo } = await serve([fixSum, pause]);
  const pending = delegate(WRITE);
  await pause.reached;
  repo.git("stash", "-q");
  pause.open();
  expect(await pending).toMatchObject({ status: "partial", reason: expect.stringContaining("no longer on disk") });
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
});

test("a check given as words does not skip what follows &&", async () => {
  const { delegate } = await serve([finish()]);
  const result = await delegate({ objective: "Look.", mode: "verify", verification: [["node", "-v", "&&", ...CHECK]] });
  expect(result.status).not.toBe("completed");
});

test("a change to 89 files takes under 3,000 characters, and shows the edit", async () => {
  const names = Array.from({ length: 89 }, (_, n) => `src/features/area-${n % 7}/component-number-${n}.js`);
  const files = Object.fromEntries(names.map((name, n) => [name, `// ${n}\nimport { oldName } from "lib";\n`]));
  const { raw } = await serve([run("find src -name '*.js' -exec sed -i s/oldName/newName/ {} +"), finish()], { files });
  const [{ text }] = (await raw("delegate_to_deepseek", WRITE)).content;
  expect(text.length).toBeLessThanOrEqual(3000);
  expect(JSON.parse(text)).toMatchObject({ status: "completed", metrics: { files_changed: 89 } });
  expect(text.match(/\+import \{ newName/g)).toHaveLength(1);
  expect(names.filter((name) => text.split(name).length > 2)).toEqual([]);
});

test("the worker gets the AGENTS.md files from the repository's root down to its scope", async () => {
  const guides = ["AGENTS.md", "pkg/AGENTS.md", "pkg/src/AGENTS.md", "pkg/docs/AGENTS.md", "other/AGENTS.md"];
  const files = Object.fromEntries(guides.map((path) => [path, `rule-of ${path};`]));
  const { delegate, told } = await serve([finish()], { files });
  await delegate({ objective: "Look.", workspace: "pkg", scope: ["src"] });
  expect([...told(0).matchAll(/rule-of (.*);/g)].map(([, path]) => path)).toEqual(guides.slice(0, 3));
});
