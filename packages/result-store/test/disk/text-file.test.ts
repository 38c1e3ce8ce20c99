import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTextPage } from "../../src/disk/text-file.js";
import { indexText, serializeIndex } from "../../src/disk/text-index.js";
import { must, temporaryFolder } from "../setup.js";

const TEXT = Array.from({ length: 20_000 }, (_, number) => `${number}😀é漢`).join("");
const POINTS = [...TEXT];

const shiftMark = async (path) => {
  const index = JSON.parse(await readFile(path, "utf8"));
  index.marks[2] = Buffer.byteLength(POINTS.slice(0, 2 * index.stride + 5).join(""));
  await writeFile(path, JSON.stringify(index));
};

test.each([
  ["sound", async () => {}],
  ["missing", (path) => rm(path)],
  ["not JSON", (path) => writeFile(path, "{")],
  ["wrong", shiftMark],
])("reads the right page when the index is %s", async (_state, change) => {
  const path = join(await temporaryFolder(), "text");
  await writeFile(path, TEXT);
  await writeFile(`${path}.index`, serializeIndex(indexText([TEXT])));
  await change(`${path}.index`);
  for (const offset of [0, 32_767, 32_768, 65_530, 65_536, 70_000, POINTS.length - 3, POINTS.length]) {
    const { page } = must(await readTextPage(path, { offset, limit: 10 }));
    expect(page.text).toBe(POINTS.slice(offset, offset + 10).join(""));
    expect(page.next_offset).toBe(offset + 10 < POINTS.length ? offset + 10 : null);
  }
});

test("names what is wrong", async () => {
  const path = join(await temporaryFolder(), "text");
  expect(await readTextPage(path, { offset: 0, limit: 1 })).toMatchObject({ code: "RESULT_NOT_FOUND" });
  await writeFile(path, "");
  expect(must(await readTextPage(path, { offset: 0, limit: 1 })).page).toMatchObject({ text: "", eof: true });
  expect(await readTextPage(path, { offset: 1, limit: 1 })).toMatchObject({ code: "INVALID_READ" });
  await writeFile(path, Buffer.from([0x61, 0xff]));
  expect(await readTextPage(path, { offset: 0, limit: 1 })).toMatchObject({ code: "RESULT_CORRUPT" });
  expect(await readTextPage(join(path, "below"), { offset: 0, limit: 1 })).toMatchObject({ code: "STORE_IO" });
});
