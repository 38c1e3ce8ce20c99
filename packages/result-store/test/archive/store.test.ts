import { chmod, cp, mkdir, readdir, readFile, rm, stat, symlink, truncate, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createResultStore } from "../../src/index.js";
import { must, readContent, readerOf, temporaryFolder } from "../setup.js";

const FIXTURES = join(import.meta.dirname, "fixtures");
const ALL = { offset: 0, limit: 1e6 };
const isPosix = process.platform !== "win32";

async function setUp(options = {}) {
  const folder = join(await temporaryFolder(), "results");
  const reopen = () => createResultStore({ folder, ...options }, readContent);
  const store = reopen();
  const save = async (content = "text") => must(await store.save("fetch", readerOf(content))).meta.result_id;
  return { folder, store, reopen, save };
}

function daysLater(days) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
}

test.each(["r_00000000-0000-4000-8000-000000000001", "r_00000000-0000-4000-8000-000000000002"])(
  "the stored version 1 result %s opens whole",
  async (id) => {
    const store = createResultStore({ folder: FIXTURES }, readContent);
    expect(must(await store.page(id, ALL)).page.text).toBe(await readFile(join(FIXTURES, id, "data.json"), "utf8"));
    const [passage] = must(await store.open(id))
      .reader.rank("kettle")
      .best(500);
    expect(passage.text).toBe('## Café\n\nThe "kettle" holds two litres.');
    expect(must(await store.page(id, { offset: passage.offset, limit: 7 })).page.text).toBe("## Café");
  },
);

test("writes exactly the stored format", async () => {
  const { folder, store, save } = await setUp();
  const fixture = join(FIXTURES, "r_00000000-0000-4000-8000-000000000002");
  const { reader } = must(await createResultStore({ folder: FIXTURES }, readContent).open(fixture.slice(-38)));
  const { meta } = must(await store.save("fetch", reader));
  for (const name of ["data.json", "data.json.index"]) {
    expect(await readFile(join(folder, meta.result_id, name), "utf8")).toBe(
      await readFile(join(fixture, name), "utf8"),
    );
  }
  expect(Object.keys(meta)).toEqual(Object.keys(JSON.parse(await readFile(join(fixture, "meta.json"), "utf8"))));
  expect((await readdir(join(folder, await save()))).sort()).toEqual(["data.json", "meta.json"]);
});

test.runIf(isPosix)("keeps results private", async () => {
  const { folder, save } = await setUp();
  const id = await save("x".repeat(40_000));
  const paths = ["", id, `${id}/data.json`, `${id}/data.json.index`, `${id}/meta.json`];
  const modes = await Promise.all(paths.map(async (path) => (await stat(join(folder, path))).mode & 0o777));
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600, 0o600]);
});

test("a result expires, and is gone after a sweep", async () => {
  const { folder, reopen, save, store } = await setUp({ ttl_days: 2 });
  const id = await save();
  daysLater(1);
  await store.sweep();
  expect((await reopen().page(id, ALL)).ok).toBe(true);
  daysLater(1);
  expect(await store.page(id, ALL)).toMatchObject({ code: "RESULT_EXPIRED" });
  expect(await store.open(id)).toMatchObject({ code: "RESULT_EXPIRED" });
  await store.sweep();
  expect(await store.page(id, ALL)).toMatchObject({ code: "RESULT_NOT_FOUND" });
  expect(await readdir(folder)).toEqual([]);
});

test("a full archive refuses a result and evicts none, until one expires or is deleted", async () => {
  const { folder, store, reopen, save } = await setUp({ max_bytes: 2600 });
  const ids = [await save("a".repeat(1000)), await save("b".repeat(1000))];
  for (const writer of [store, reopen()]) {
    expect(await writer.save("fetch", readerOf("c".repeat(1000)))).toMatchObject({ code: "STORE_QUOTA" });
  }
  expect((await readdir(folder)).sort()).toEqual(ids.toSorted());
  await rm(join(folder, ids[0]), { recursive: true });
  await save("c".repeat(1000));
  daysLater(8);
  const last = await save("d".repeat(2000));
  expect(await readdir(folder)).toEqual([last]);
});

test("the index counts towards the quota", async () => {
  const { folder, store, save } = await setUp();
  const id = await save("x".repeat(100_000));
  const sizes = await Promise.all(
    (await readdir(join(folder, id))).map(async (name) => (await stat(join(folder, id, name))).size),
  );
  expect(sizes).toHaveLength(3);
  expect(await store.sweep()).toEqual({ ok: true, usedBytes: sizes[0] + sizes[1] + sizes[2] });
});

test("what dead writers left blocks nothing and is cleared away", async () => {
  const { folder, save } = await setUp();
  await cp(join(FIXTURES, "r_00000000-0000-4000-8000-000000000001"), join(folder, ".tmp-new-1"), { recursive: true });
  for (const name of [".archive.lock", ".owner-1", "notes.txt"]) await writeFile(join(folder, name), "{}");
  for (const name of [".archive.recovery", ".tmp-1", ".store.lock"]) await mkdir(join(folder, name));
  for (const name of await readdir(folder)) await utimes(join(folder, name), 1, 1);
  await mkdir(join(folder, ".tmp-in-use"));
  const id = await save();
  expect((await readdir(folder)).sort()).toEqual([".tmp-in-use", "notes.txt", id]);
});

test.each([
  ["cut data", (path) => truncate(join(path, "data.json"), 5)],
  ["missing data", (path) => rm(join(path, "data.json"))],
  ["data that is not UTF-8", (path) => writeFile(join(path, "data.json"), Buffer.from([0xff]), { flag: "r+" })],
  ["other characters", (path) => writeFile(join(path, "data.json"), "漢", { flag: "r+" })],
  ["missing metadata", (path) => rm(join(path, "meta.json"))],
  ["garbled metadata", (path) => writeFile(join(path, "meta.json"), "{")],
])("%s is reported, and does not stop other saves", async (_damage, damage) => {
  const { folder, reopen, save } = await setUp();
  const id = await save();
  await damage(join(folder, id));
  const store = reopen();
  expect(await store.page(id, ALL)).toMatchObject({ code: "RESULT_CORRUPT" });
  expect(await store.open(id)).toMatchObject({ code: "RESULT_CORRUPT" });
  expect((await store.save("fetch", readerOf("new"))).ok).toBe(true);
});

test("an id is never a path", async () => {
  const { store, save } = await setUp();
  expect(await store.page(`../results/${await save()}`, ALL)).toMatchObject({ code: "RESULT_NOT_FOUND" });
});

test.runIf(isPosix)("a linked folder is refused", async () => {
  const { folder, store } = await setUp();
  await symlink(await temporaryFolder(), folder);
  expect(await store.save("fetch", readerOf("x"))).toMatchObject({
    code: "STORE_IO",
    message: expect.stringContaining("symbolic link"),
  });
});

test.runIf(isPosix && process.getuid() !== 0)("a read-only folder can be read but not written", async () => {
  const { folder, store, save } = await setUp();
  const id = await save();
  await chmod(folder, 0o500);
  const [saved, read] = [await store.save("fetch", readerOf("x")), await store.page(id, ALL)];
  await chmod(folder, 0o700);
  expect(saved).toMatchObject({ code: "STORE_IO", message: expect.stringContaining("EACCES") });
  expect(read.ok).toBe(true);
});

test("a disk without the room is a failure that says so", async () => {
  const store = createResultStore({ folder: await temporaryFolder(), max_bytes: Number.MAX_SAFE_INTEGER }, readContent);
  expect(await store.checkRoom(1)).toEqual({ ok: true });
  expect(await store.checkRoom(2 ** 52)).toMatchObject({ code: "STORE_IO", message: expect.stringContaining("full") });
});
