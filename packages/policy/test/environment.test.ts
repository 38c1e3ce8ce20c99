import { expect, test } from "vitest";
import { childEnvironment } from "../src/index.js";

test("passes only known variables and those that the operator names", () => {
  const secret = {
    API_KEY: "x",
    DATABASE_URL: "x",
    NODE_OPTIONS: "x",
    GIT_INDEX_FILE: "x",
    SSH_AUTH_SOCK: "x",
    LD_PRELOAD: "x",
    LC_TOKEN: "x",
  };
  const child = childEnvironment({ ...secret, HOME: "/h", LC_ALL: "C", MINE: "1", TERM: "xterm" }, { pass: ["MINE"] });
  expect(child).toMatchObject({ HOME: "/h", LC_ALL: "C", MINE: "1", TERM: "dumb" });
  expect(Object.values(child)).not.toContain("x");
});

test("drops relative PATH entries", () => {
  expect(childEnvironment({ PATH: ":.:/bin:node_modules/.bin:/usr/bin" }).PATH).toBe("/bin:/usr/bin");
  expect(childEnvironment({ Path: "C:\\a;.;D:\\b" }).Path).toBe("C:\\a;D:\\b");
});
