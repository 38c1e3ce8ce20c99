import micromatch from "micromatch";
import { describe, expect, test } from "vitest";
import { checkScope, createPathPolicy, pathOptionsSchema, toWorkspacePath } from "../../src/index.js";

const paths = createPathPolicy();
const SECRET = [
  ".env.test",
  "a/prod.env",
  ".env-prod",
  ".env/x",
  ".ssh/id.pub",
  "a/b.P12",
  "id_ed25519",
  ".netrc",
  "x.tfstate",
  "x.tfstate.backup",
  ".mcp.json",
  ".vscode/mcp.json",
  "a/.claude/settings.local.json",
  ".envrc",
  ".ssh/.env.example.bak",
  ".aws/example.env",
  "tls/server.key.old",
  "app-firebase-adminsdk-x1.json",
  ".gemini/settings.json",
  "infra/terraform.tfvars",
  "prod.auto.tfvars",
  "secrets/db_password.txt",
  "deploy/secrets/prod/stripe.json",
  ".env copy",
  ".env - Copy (2)",
  ".env - копия",
  "Copy of .env",
];
const COPIES = [
  "id_rsa_work",
  ...["credentials (1).json", "secrets copy 2.yml", "secrets - Copy.json", "secrets - 副本.yml", "id_rsa copy"],
  ...[
    "Copy of secrets.yml",
    "terraform.tfvars.bak",
    "a/tls.key.orig",
    "#secrets.yml#",
    ".secrets.yml.swp",
    ".env2",
    ".env(1)",
  ],
  ...[".npmrc~", ".netrc.old", "credentials.json.2024-01-05", "secrets_old.json", "secrets (another copy).yml"],
];
const ORDINARY = [
  ".env.sample",
  "docker/example.env",
  "app.sample.env",
  "a/.env.test.template",
  "id_rsa.pub",
  "src/env.ts",
  "environment.yml",
  "a.pem.md",
  "src/key/a.ts",
  ".vscode/settings.json",
  ".gitattributes",
  "main.tf",
  "src/aws/a.py",
  "notes~1.txt",
  "a:b.txt",
  "id_rsa_work.pub",
  "terraform.tfvars.example",
  "notes copy.txt",
  "main.c.bak",
  "internal/secrets/store.go",
  "internal/secrets/aws",
  "packages/secrets/package.json",
  "packages/secrets/test/input.json",
  "secrets/README.md",
  "secrets/db.example.json",
];

describe("secrets", () => {
  test.each([
    ...SECRET,
    ...COPIES,
    "secrets/db_password",
    ".env.",
    ".env ",
    "a.key:x",
    "ENV~1",
    ".e\u200cnv",
    "a\\.env",
    ".ssh/.env.example",
  ])("refuses %j", (path) => {
    expect(paths.judgeRead(path).code).toBe("secret_path");
  });
  test.each(ORDINARY)("reads %j", (path) => expect(paths.judgeRead(path)).toEqual({ ok: true }));

  test("the globs cover every secret file", () => {
    expect(micromatch.not(SECRET, paths.secretGlobs, { dot: true, nocase: true })).toEqual([]);
  });

  test.each([
    ["src/venv/__init__.py", undefined],
    ["venv/bin/activate", "dependency_path"],
    ["venv/pyvenv.cfg", "dependency_path"],
    [".venv312/bin/python", "dependency_path"],
    ["app.code-workspace", "protected_path"],
    [".gitlab/ci/test.yml", "protected_path"],
    [".gitlab/issue_templates/bug.md", undefined],
  ])("writing %s gives %s", (path, code) => expect(paths.judgeWrite(path).code).toBe(code));

  test("any file in `secrets` that is not code is secret, also from inside the folder", () => {
    const names = ["secrets/prod", "secrets/a.der", "secrets/a.go", "secrets/Makefile", "a/prod"];
    expect(names.filter(paths.isSecretFile)).toEqual(["secrets/prod", "secrets/a.der"]);
    expect(createPathPolicy({ base: "deploy/secrets" }).isSecret("db.txt")).toBe(true);
  });

  test("the hooks folder is protected wherever git keeps it", () => {
    const codes = (policy, ...names) => names.map((name) => policy.judgeWrite(name).code);
    const refused = ["protected_path", undefined, undefined];
    expect(codes(paths.withHooksIn("tools/git"), "Tools/git/lib/a.sh", "tools/gitx", "a/tools/git/b")).toEqual(refused);
    expect(codes(paths.withHooksIn("."), "pre-commit", "post-view.tsx", "src/update")).toEqual(refused);
    expect(
      createPathPolicy({ scope: ["hooks/pre-push"] })
        .withHooksIn("hooks")
        .judgeWrite("hooks/pre-push").ok,
    ).toBe(true);
  });

  test("the operator adds and exempts", () => {
    const options = {
      extra_secret_paths: ["*.{sqlite,db}", "./Private/", "conf/prod.json"],
      secret_path_exceptions: ["test/**/*.pem", ".npmrc"],
    };
    const { isSecret } = createPathPolicy({ options });
    expect(["a/b.DB", "private/a/b", "conf/prod.json", "a.pem"].filter((path) => !isSecret(path))).toEqual([]);
    expect(["test/a/b.pem", "a/.npmrc", "a/private/b", "conf/dev.json"].filter(isSecret)).toEqual([]);
  });

  test("allow_secret_paths opens neither .git nor files that run later", () => {
    const open = createPathPolicy({ options: { allow_secret_paths: true } });
    expect(open.judgeWrite(".env").ok).toBe(true);
    expect(open.judgeRead(".git/config").code).toBe("vcs_internals");
    expect(open.judgeWrite(".mcp.json").code).toBe("protected_path");
  });

  test.each(["", "/etc/a", "~/a", "*a*b*c*d*e"])("the options reject the pattern %j", (glob) => {
    expect(pathOptionsSchema.safeParse({ extra_secret_paths: [glob] }).success).toBe(false);
  });
});

describe("scope", () => {
  test.each([
    ["src", "src/a/.b.ts", "src2/a.ts"],
    ["./src/", "src/a.ts", "a/src/a.ts"],
    ["src\\lib", "src/lib/a.ts", "src/a.ts"],
    ["src\\**\\*.ts", "src/a.ts", "src/a.js"],
    ["src/app/[id]/page.tsx", "src/app/[id]/page.tsx", "src/app/i/page.tsx"],
    ["src/app/\\[id\\]/*.tsx", "src/app/[id]/page.tsx", "src/app/i/page.tsx"],
    ["app/(auth)/[[...user-id]]/**", "app/(auth)/[[...user-id]]/a/b.ts", "app/auth/u/b.ts"],
    ["app/(a)*/@b+*.ts", "app/(a)x/@b+c.ts", "app/ax/@bbc.ts"],
    ["pages/[id].tsx", "pages/[id].tsx", "pages/x.tsx"],
    ["src/[!a]*.ts", "src/b.ts", "src/a.ts"],
    ["{src,test}/*.{ts,js}", "test/a.js", "test/a/b.js"],
    ["packages/*/src", "packages/a/src/b/c.ts", "packages/a/b/src/c.ts"],
    ["**/*.md", "README.md", "a.mdx"],
    ["cafe\u0301", "caf\u00e9/a", "cafe/a"],
  ])("%j covers %j and not %j", (entry, inside, outside) => {
    expect(checkScope([entry])).toEqual({ ok: true });
    const scoped = createPathPolicy({ scope: [entry] });
    expect(scoped.judgeWrite(inside)).toEqual({ ok: true });
    expect(scoped.judgeWrite(outside).code).toBe("out_of_scope");
    expect(scoped.judgeRead(outside).ok).toBe(true);
  });

  test("an empty list permits nothing, a dot everything, and ! takes away", () => {
    expect(createPathPolicy({ scope: [] }).inScope("a")).toBe(false);
    expect(["a/b", "gen/a"].map(createPathPolicy({ scope: [".", "!gen"] }).inScope)).toEqual([true, false]);
  });

  test("absolute entries need the root", () => {
    expect(checkScope(["/ws/src"], "/ws").ok).toBe(true);
    expect(createPathPolicy({ scope: ["/ws/src"], root: "/ws" }).inScope("src/a")).toBe(true);
  });

  test.each([
    "",
    "../a",
    "/etc",
    "{a,../b}",
    "a\0",
    "{a,b}".repeat(20),
    "{1..99999999}",
    "*a".repeat(30),
    "a".repeat(5000),
    "@(a|b)",
  ])("refuses entry %#", (entry) => expect(checkScope(["src", entry]).code).toBe("invalid_scope"));

  test.each([
    [".github/workflows/ci.yml", true],
    ["./.github/workflows/", true],
    [".github", false],
    [".github/**", false],
    ["**/ci.yml", false],
    [".", false],
  ])("a workflow under the scope %j is writable: %s", (entry, ok) => {
    expect(createPathPolicy({ scope: [entry] }).judgeWrite(".github/workflows/ci.yml").ok).toBe(ok);
  });

  test.each([".env", ".git/config", "node_modules/a/index.js", ".mcp.json"])("naming %j does not open it", (path) => {
    expect(createPathPolicy({ scope: [path] }).judgeWrite(path).ok).toBe(false);
  });
});

test.each([
  ["/ws", "/ws", "."],
  ["/ws", "a//b/./c/", "a/b/c"],
  ["/ws", "../ws/a", "a"],
  ["/ws", "~a", "~a"],
  ["/ws", "~/a", undefined],
  ["/ws", "..\\a", undefined],
  ["/ws", "C:\\a", undefined],
  ["/ws", "", undefined],
  ["C:\\ws", "c:/WS/src\\a", "src/a"],
  ["C:\\ws", "D:\\ws\\a", undefined],
  ["C:\\ws", "\\\\host\\share\\a", undefined],
])("under %j, %j is %j", (root, given, path) => {
  expect(toWorkspacePath(root, given).path).toBe(path);
});
