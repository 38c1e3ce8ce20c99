// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are other languages' syntax
import fc from "fast-check";
import { expect, test } from "vitest";
import { createPathPolicy, judgeCommand } from "../../src/index.js";

const paths = createPathPolicy();
const judge = (command, rules = {}) => judgeCommand({ command, root: "/projects/ws", paths, rules });
const settings = { seed: 7, numRuns: 1500 };
const of = (text) => fc.constantFrom(...text.split(" "));
const program = of("npm pnpm yarn npx node python uv cargo go make mvn git git git dotnet constructor __proto__");
const piece = of(
  "test run exec show log -p -- - -C -m -e --x = : .. / \\ ' \" $ ${ } ` ( # && | 2>&1 cd * src .env \n toString",
);
const word = fc.oneof(
  piece,
  fc.array(piece, { maxLength: 4 }).map((parts) => parts.join("")),
  fc.string({ unit: "binary", maxLength: 6 }),
);

test("any input gets a verdict, and only git and shell strings are rewritten", () => {
  fc.assert(
    fc.property(program, fc.array(word, { maxLength: 7 }), fc.boolean(), fc.boolean(), (name, args, joined, shell) => {
      const argv = [name, ...args];
      const verdict = judge(joined ? argv.join(" ") : argv, { allow_unsafe_shell: shell });
      if (!verdict.ok) return void expect(verdict.message).toMatch(/^Refused: [^\n]+\.$/);
      expect(verdict.workdir).not.toMatch(/^(\/|\.\.(\/|$))/);
      expect(verdict.argv[0] === "sh" && !shell).toBe(false);
      if (!joined && name !== "git") expect(verdict.argv).toEqual(argv);
    }),
    settings,
  );
});

test("no stack of wrappers hides a refused command", () => {
  const wrapper = fc.constantFrom(
    "npx",
    "npx --no",
    "npm exec --",
    "pnpm exec",
    "pnpm -r exec",
    "uv run",
    "uv run --new-flag",
    "uv run --new-option x.py",
    "poetry run",
    "bundle exec",
    "c8",
  );
  const refused = fc.constantFrom(
    "sh -c x",
    "curl x",
    "node -e 1",
    "python -c 1",
    "npm install",
    "git push",
    "node .env",
    "pytest ../a",
  );
  fc.assert(
    fc.property(fc.array(wrapper, { maxLength: 5 }), refused, (wrappers, inner) => {
      expect(judge([...wrappers, inner].join(" ")).ok).toBe(false);
    }),
    { ...settings, numRuns: 500 },
  );
});

test("quoted words come back unchanged", () => {
  fc.assert(
    fc.property(fc.array(word, { maxLength: 5 }), (args) => {
      const asString = judge(["node a.js", ...args.map((arg) => `'${arg.replaceAll("'", "'\\''")}'`)].join(" "));
      expect(asString).toEqual(judge(["node", "a.js", ...args]));
    }),
    settings,
  );
});
