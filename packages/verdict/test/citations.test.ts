import { expect, test } from "vitest";
import { findInventedCitations } from "../src/index.js";

const FILES = ["src/math.ts", "src/app/[id]/page.tsx", "app/(auth)/a.tsx", "tests/test_a.py", "docs/план.md"];
async function lookup(path) {
  if (FILES.some((file) => `/${file}`.endsWith(`/${path}`))) return { lines: 20 };
  return FILES.some((file) => `/${file}`.includes(`/${path}/`)) ? "folder" : undefined;
}

test.each([
  "Fixed `src/math.ts:20`, math.ts:3-9 (./src/math.ts:4:80) and **src\\math.ts**; see src/math.ts#L2.",
  "src/app/[id]/page.tsx, [id]/page.tsx, app/(auth)/a.tsx, tests/test_a.py::test_b, docs/план.md, src/app/ and ./math.js",
  "Node.js and/or Next.js call fs.promises.cp, res.json(), console.log, process.env and history.go, e.g. in v1.2.3 on 1/2/2027.",
  "https://example.invalid/a/b.ts:99 github.com/a/b.go localhost:3000 12:30 /api/users.json src/**/*.ts *.py .d.ts .test.ts src/{a,b}.ts",
  "@scope/pkg/a.js lodash/fp.js sys/types.h chart.js TCP/IP CI/CD Node.js/Deno a.ts/b.ts read/write/ node_modules/a/b.ts",
  "There is no src/config.ts, and setup.py does not exist. You could add a new src/cache.ts.",
])("finds nothing in %j", async (text) => {
  expect(await findInventedCitations([text], lookup)).toEqual([]);
});

test.each([
  "src/fake.ts",
  "src/fake.js",
  "math.ts:21",
  "src/math.ts:5-99",
  "helpers.py",
  "auth/login.js:3",
  "src/auth/",
  "src/a.json",
])("finds %s once", async (cited) => {
  expect(await findInventedCitations([`See \`${cited}\`.`, `(${cited}) and [here](${cited})`], lookup)).toEqual([
    cited,
  ]);
});
