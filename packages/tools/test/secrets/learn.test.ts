import { linkSync, mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { PRIVATE_KEY, unlabelled, utf16le, workspaceWith } from "../workspace-fixture.js";

const VALUE = "plum-Tart-4471";

test.each([
  [".env", `DB_PASSWORD=${VALUE}`],
  [".env copy", utf16le(`DB_PASSWORD=${VALUE}\r\n`)],
  ["ignored/deep/.env.test", `\ufeffDB_PASSWORD="${VALUE}"`],
  ["secrets/prod", `${VALUE}\n`],
  ["infra/terraform.tfvars", `db_password = "${VALUE}"`],
  [".npmrc", `//registry.example.invalid/:_authToken=${VALUE}`],
  [".aws/credentials", `aws_secret_access_key = ${VALUE}`],
])("%s is closed, and its value is masked in other files and by the given redactor", async (path, content) => {
  const ws = await workspaceWith({ [path]: content, ".gitignore": "ignored\n.env*", "notes.md": `use ${VALUE} here` });
  expect([(await ws.read(path)).error, (await ws.write(path, "")).error]).toEqual(["secret_path", "secret_path"]);
  expect(unlabelled((await ws.read("notes.md")).text)).toBe("1: use [masked-secret] here");
  expect((await ws.grep("plum")).data.matches).toEqual([]);
  expect(ws.spec.redactor.mask(`-connect("${VALUE}")`)).toBe('-connect("[masked-secret]")');
});

test("a line of a private key is masked without its markers", async () => {
  const ws = await workspaceWith({ "test/certs/a.pem": PRIVATE_KEY });
  expect(ws.spec.redactor.mask(PRIVATE_KEY.split("\n")[3])).toBe("[masked-secret]");
});

test("a secret file that appears or changes between calls is learned", async () => {
  const ws = await workspaceWith({ a: "one-value-1 two-value-2 three-value-3" });
  const masks = async () => (await ws.read("a")).text.split("masked-secret").length - 1;
  expect(await masks()).toBe(0);
  ws.put(".env", "PASSWORD=one-value-1");
  expect(await masks()).toBe(1);
  ws.put(".env", "PASSWORD=two-value-2");
  ws.put("new/deep/.env", "PASSWORD=three-value-3");
  expect(await masks()).toBe(3);
});

test("a linked secret file counts, and so does one at the top of the repository around the workspace", async () => {
  const ws = await workspaceWith({
    "../.git/HEAD": "",
    "../.git/objects/none": "",
    "../.env": "PASSWORD=one-value-1",
    "../kept": "PASSWORD=two-value-2",
  });
  symlinkSync("../kept", ws.at(".env"));
  ws.put("a", "one-value-1 two-value-2");
  expect(unlabelled((await ws.read("a")).text)).toBe("1: [masked-secret] [masked-secret]");
});

test("an exempted file teaches nothing", async () => {
  const ws = await workspaceWith(
    { ".env.test": `PASSWORD=${VALUE}`, a: VALUE },
    { tools: { secret_path_exceptions: [".env.test"] } },
  );
  expect((await ws.read("a")).text).toBe(`1: ${VALUE}`);
});

test.each(["tools/hooks", "./tools/hooks/", "{root}/tools/hooks", "link"])(
  "hooks in %s are protected",
  async (folder) => {
    const ws = await workspaceWith({ "tools/hooks/pre-commit": "old" });
    ws.git("init");
    symlinkSync("tools/hooks", ws.at("link"));
    ws.git("config", "core.hooksPath", folder.replace("{root}", ws.root));
    const { write, remove } = await ws.open();
    const results = [await write("tools/hooks/pre-push", "x"), await remove("tools"), await write("tools/other", "x")];
    expect(results.map(({ error }) => error)).toEqual(["protected_path", "protected_path", undefined]);
  },
);

test.each(["tracked", "linked by pnpm"])("hard-linked source that is %s can be found, read and edited", async (how) => {
  const ws = await workspaceWith({ "libs/ui/src/a.js": "old", ".env": "A=1", ".gitignore": "node_modules" });
  const installed =
    how === "tracked" ? "../elsewhere" : "node_modules/.pnpm/@app+ui@file+libs+ui/node_modules/@app/ui/src";
  mkdirSync(ws.at(installed), { recursive: true });
  linkSync(ws.at("libs/ui/src/a.js"), ws.at(`${installed}/a.js`));
  linkSync(ws.at(".env"), ws.at("twin"));
  if (how === "tracked") for (const args of [["init"], ["add", "libs", "twin"]]) ws.git(...args);
  const { grep, edit, read } = await ws.open();
  expect((await grep("old")).data.matches).toEqual([{ path: "libs/ui/src/a.js", line: 1 }]);
  expect((await edit("libs/ui/src/a.js", "old", "new")).text).toContain("copies");
  expect([ws.text("libs/ui/src/a.js"), ws.text(`${installed}/a.js`)]).toEqual(["new", "old"]);
  expect((await read("twin")).error).toBe("hard_link");
});
