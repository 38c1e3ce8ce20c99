import { join } from "node:path";
import { expect, test } from "vitest";
import { selectConfinement, tryPromises } from "../src/index.js";
import { findToolchain } from "../src/toolchain/toolchain.js";
import { CONFINING, describeEach, makeFolder, OVERLAY, pretend } from "./fixtures.js";

const select = (confinement) => selectConfinement({ options: { confinement }, env: process.env });

describeEach(
  CONFINING.filter((name) => name !== OVERLAY),
  (name) => {
    test("a trial command shows that every promise holds", async () => {
      const { promises } = await tryPromises((await select(name.split(" ")[0])).confinement);
      expect(promises).toHaveLength(7);
      const mayBeUntried = process.platform === "darwin";
      expect(promises.filter(({ holds }) => !(holds ?? mayBeUntried))).toEqual([]);
    });
  },
);

test.for(["auto", "bubblewrap"])("Windows withholds Run under %s, and points to WSL", async (wanted) => {
  pretend("win32");
  expect(await select(wanted)).toMatchObject({ code: "no_confinement", message: expect.stringMatching(/WSL.*"none"/) });
  expect((await select("none")).ok).toBe(true);
});

test.skipIf(process.platform === "darwin")("a Mac is never advised to use Linux's back ends", async () => {
  pretend("darwin");
  const { message } = await select("auto");
  expect(message).toContain("seatbelt");
  expect(message).not.toMatch(/bubblewrap|landlock/i);
  expect((await select("landlock")).message).toMatch(/does not have\. Set it to "auto"/);
});

test("a Mac's tool homes are found, and nothing beside them", () => {
  const tools = ["Library/Python", "Library/Caches/ms-playwright", "Library/Application Support/pypoetry/venv"];
  const others = ["Library/Keychains", "Library/Application Support/pypoetry/auth.toml"];
  const home = makeFolder(Object.fromEntries([...tools, ...others].map((path) => [`${path}/a`, ""])));
  const found = findToolchain({}, home, []).readable.filter((path) => path.startsWith(home));
  expect(found.sort()).toEqual(tools.map((path) => join(home, path)).sort());
});
