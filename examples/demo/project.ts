import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Step } from "@understudy/deepseek-sim";
import { execa } from "execa";

const FILES = {
  "package.json": '{ "name": "basket", "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/total.js": `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`,
  "test/total.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/total.js";

test("an empty basket costs nothing", () => assert.equal(total([]), 0));
test("quantities count", () => assert.equal(total([{ price: 4, quantity: 3 }]), 12));
`,
};

export const REQUEST = {
  objective: "The basket total ignores quantities. Fix it, and test a quantity of zero.",
  mode: "write",
  scope: ["src", "test"],
  verification: ["npm test"],
};

const NEW_TEST = 'test("none is free", () => assert.equal(total([{ price: 4, quantity: 0 }]), 0));\n';

const turn = (name: string, input: object): Step => ({ calls: [{ name, arguments: input }], delayMs: 300 });

/** What the simulator answers, turn by turn. */
export const SCRIPT = [
  turn("Grep", { pattern: "total" }),
  turn("Read", { file_path: "src/total.js" }),
  turn("Edit", { file_path: "src/total.js", old_string: "item.price", new_string: "item.price * item.quantity" }),
  turn("Edit", { file_path: "test/total.test.js", old_string: "12));\n", new_string: `12));\n${NEW_TEST}` }),
  turn("Run", { command: "npm test" }),
  turn("Finish", { status: "completed", summary: "total() now multiplies price by quantity (src/total.js:2)." }),
];

/** A git repository with one failing test. */
export async function createProject(root: string): Promise<void> {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  // The user's own git settings may sign commits or run hooks.
  const git = execa({ cwd: root, env: { GIT_CONFIG_GLOBAL: join(root, "none"), GIT_CONFIG_NOSYSTEM: "1" } });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=demo -c user.email=demo@example.invalid commit --quiet --message Start`;
}
