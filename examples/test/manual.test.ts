import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test.each([
  ["docs/library.md", ["direct.ts", "ai-sdk.ts", "openai.ts", "mcp-server.ts", "loop.ts"]],
  ["packages/agent-sandbox/README.md", ["ai-sdk.ts"]],
])("the code in %s is the examples' own text", (page, examples) => {
  const blocks = [...read(page).matchAll(/^```ts\n(.*?)^```$/gms)].map((match) => match[1]);
  expect(blocks).toEqual(examples.map((name) => read(`examples/${name}`)));
});
