import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { publint } from "publint";
import { beforeAll, describe, expect, test } from "vitest";
import { NOTICES_FILE } from "../build/notices.js";
import {
  expectDelegation,
  expectFocusedFetch,
  INSTALL_TIMEOUT_MS,
  npmInstall,
  outsideFolder,
  ROOT,
  readJson,
} from "./support/installed.js";
import { LIBRARIES, PUBLISHED, SERVERS, WORKSPACE } from "./support/published.js";

const WORKER = "@understudy/deepseek-repo-mcp";
const SEARCH = "@understudy/deepseek-search-mcp";

const base = outsideFolder();
const inCheckout = execa({ cwd: ROOT, preferLocal: true });
const slug = (name) => name.slice(1).replace("/", "-");
const tarball = (name) => join(base, `${slug(name)}-${readJson(ROOT, "package.json").version}.tgz`);
/** Each server is installed alone, so that it cannot lean on a library's dependencies. */
const projectOf = (name) => join(base, name === WORKER || name === SEARCH ? slug(name) : "libraries");
const installed = (name) => join(projectOf(name), "node_modules", name);
const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((file) => join(folder, file))
    .filter((file) => lstatSync(file).isFile());

beforeAll(async () => {
  const filters = PUBLISHED.map(({ name }) => `--filter=${name}`);
  await inCheckout`pnpm ${filters} pack --pack-destination ${base}`;
  const nodeTypes = `@types/node@${readJson(ROOT, "package.json").devDependencies["@types/node"]}`;
  await Promise.all([
    ...SERVERS.map(({ name }) => npmInstall(projectOf(name), [tarball(name)])),
    npmInstall(projectOf("libraries"), [nodeTypes, ...LIBRARIES.map(({ name }) => tarball(name))]),
  ]);
}, INSTALL_TIMEOUT_MS);

describe.each(PUBLISHED)("$name", ({ name }) => {
  test("passes publint", async () => {
    const { messages } = await publint({ pkgDir: installed(name), pack: false, level: "warning" });
    expect(messages).toEqual([]);
  });

  test("has a README and the licence", () => {
    expect(readdirSync(installed(name))).toEqual(expect.arrayContaining(["README.md", "LICENSE"]));
  });

  test("names no private package and no workspace range", () => {
    const banned = [...WORKSPACE.flatMap((other) => (other.private ? other.name : [])), "workspace:*", "catalog:"];
    const files = [join(installed(name), "package.json"), ...filesUnder(join(installed(name), "dist"))];
    const leaks = files.flatMap((file) => {
      const text = readFileSync(file, "utf8");
      return banned.filter((word) => text.includes(word)).map((word) => `${file}: ${word}`);
    });
    expect(leaks).toEqual([]);
  });
});

test.each(LIBRARIES)("$name passes attw", async ({ name }) => {
  await inCheckout`attw ${tarball(name)} --profile esm-only --no-definitely-typed`;
});

test.each([
  [WORKER, 15e6, ["execa", "undici", "zod"], "micromark"],
  [SEARCH, 3e6, ["micromark", "undici", "zod"], "execa"],
])("%s stays within %d bytes and credits what it bundles", (name, limit, bundled, absent) => {
  const sizes = filesUnder(join(projectOf(name), "node_modules")).map((file) => lstatSync(file).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(limit);

  const notices = readFileSync(join(installed(name), "dist", NOTICES_FILE), "utf8");
  const credited = [...notices.matchAll(/^={80}\n(\S+)/gm)].map(([, title]) => title);
  expect(credited).toEqual(expect.arrayContaining(["@modelcontextprotocol/server", ...bundled]));
  expect(credited).not.toContain(absent);
});

test.each(["auto", "landlock"])("the installed worker fixes a test and checks it confined (%s)", (confinement) =>
  expectDelegation(projectOf(WORKER), { confinement }),
);

test("the installed search server returns one passage of a long page", () => expectFocusedFetch(projectOf(SEARCH)));

test("a plain TypeScript project compiles against every entry point and runs the sandbox", async () => {
  const project = projectOf("libraries");
  const entries = LIBRARIES.flatMap(({ name, exports }) => Object.keys(exports).map((path) => name + path.slice(1)));
  mkdirSync(join(project, "work"));
  writeFileSync(join(project, "work", ".env"), "PASSWORD=fake\n");
  writeFileSync(
    join(project, "main.ts"),
    `${entries.map((entry) => `import "${entry}";`).join("\n")}
import { createSandbox } from "@understudy/agent-sandbox";

const sandbox = await createSandbox({ root: "work" });
await sandbox.call("Write", { file_path: "sum.cjs", content: "console.log(600 + 37);" });
const found = await sandbox.call("Grep", { pattern: "console" });
const ran = await sandbox.call("Run", { command: "node sum.cjs" });
const secret = await sandbox.call("Read", { file_path: ".env" });
await sandbox.close();
console.log(JSON.stringify([found.text, ran.text, secret.error]));
`,
  );
  await inCheckout`tsc --strict --module nodenext --target es2022 --lib es2023 --typeRoots ${join(project, "node_modules/@types")} ${join(project, "main.ts")}`;
  const { stdout } = await execa({ cwd: project, env: { NODE_PATH: undefined } })`node main.js`;
  expect(JSON.parse(stdout)).toEqual([
    expect.stringContaining("sum.cjs"),
    expect.stringContaining("637"),
    "secret_path",
  ]);
});
