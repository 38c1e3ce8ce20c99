import fc from "fast-check";
import { expect, test } from "vitest";
import { callTool } from "../../src/index.js";
import { makeTool, SCHEMAS } from "../scripted.js";

const RUNS = { seed: 5, numRuns: 1000 };
const pieces = fc.constantFrom(
  ...`"'\\{}[],:#\n\t😀“ a1`,
  "null",
  "```",
  "...",
  "//",
  "\\n",
  "[a](http://a)",
  '"file_path":',
);
const content = fc.oneof(fc.string({ unit: pieces }), fc.json({ maxDepth: 1 }));
const edit = makeTool("Edit");

test("file content comes through every repair unchanged", async () => {
  const names = fc.constantFrom(
    ["file_path", "old_string", "new_string"],
    ["path", "old_str", "new_str"],
    ["filePath", "oldText", "newText"],
  );
  const damage = fc.subarray([
    (json) => `{"arguments":${json}}`,
    (json) => `${json.slice(0, -1)},}`,
    (json) => json.replace(/\\[\s\S]/g, (pair) => (pair === "\\n" ? "\n" : pair)),
    (json) => `\`\`\`json\n${json}\n\`\`\``,
    (json) => JSON.stringify(json),
  ]);
  const flag = fc.constantFrom(
    { replace_all: "true" },
    { replaceAll: true },
    { replace_all: null, "replace-all": "TRUE" },
  );
  const property = fc.asyncProperty(
    content,
    content,
    names,
    flag,
    damage,
    async (before, after, keys, extra, steps) => {
      const json = JSON.stringify({ [keys[0]]: "a", [keys[1]]: before, [keys[2]]: after, ...extra });
      const { data } = await callTool(
        edit,
        steps.reduce((text, step) => step(text), json),
      );
      expect(data).toEqual({ file_path: "a", old_string: before, new_string: after, replace_all: true });
    },
  );
  await fc.assert(property, RUNS);
});

test("no proper prefix of a call is ever run", async () => {
  const property = fc.asyncProperty(content, content, async (before, after) => {
    const json = JSON.stringify({ file_path: "a", old_string: before, new_string: after });
    for (let length = 0; length < json.length; length++) {
      expect((await callTool(edit, json.slice(0, length))).data).toBeUndefined();
    }
  });
  await fc.assert(property, { ...RUNS, numRuns: 150 });
});

test("any arguments give either a valid input or a refusal", async () => {
  const keys = [
    ...Object.values(SCHEMAS).flatMap((schema) => Object.keys(schema.shape)),
    "input",
    "view_range",
    "timeout",
    "__proto__",
    "constructor",
  ];
  const fields = fc.dictionary(fc.constantFrom(...keys), fc.oneof(content, fc.jsonValue({ maxDepth: 2 })), {
    maxKeys: 4,
  });
  const raw = fc.oneof(
    fields,
    fields.map((value) => JSON.stringify(value)),
    content.map((text) => `{${text}}`),
    fc.jsonValue(),
  );
  const property = fc.asyncProperty(fc.constantFrom(...Object.keys(SCHEMAS)), raw, async (name, given) => {
    const { error, data } = await callTool(makeTool(name), given);
    if (error) expect(["cut_off", "invalid_json", "invalid_arguments"]).toContain(error);
    else expect(SCHEMAS[name].safeParse(data).success).toBe(true);
  });
  await fc.assert(property, { ...RUNS, numRuns: 3000 });
});
