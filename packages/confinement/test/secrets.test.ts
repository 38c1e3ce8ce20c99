import { linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { MASK } from "@understudy/policy";
import { expect, test } from "vitest";
import {
  ALL,
  API_KEY,
  changesOf,
  commitAll,
  describeEach,
  git,
  makeFolder,
  openJob,
  read,
  SECRET,
  writeFiles,
} from "./fixtures.js";

const FIXTURE = "fixture-value-77aa";

describeEach(ALL, (name) => {
  test("secret files are absent under every name, and stay as they were", async () => {
    const secrets = [".env", "certs/Server.PEM", "app/[id]/.env.local", ".aws/config", "out/x.tfstate", "a b/é.key"];
    const others = ["private/notes.txt", "plain"];
    const root = makeFolder({
      ...Object.fromEntries([...secrets, ...others].map((path) => [path, SECRET])),
      ".env.example": "example",
    });
    linkSync(join(root, ".env"), join(root, "twin.txt"));
    symlinkSync("plain", join(root, ".env.test"));
    const { shell } = openJob(name, root, { pathOptions: { extra_secret_paths: ["private/*.txt"] } });
    expect((await shell("find . -type f")).output).toBe("./.env.example\n");
    const ran = await shell("mv private public; rm -r certs; mkdir -p .aws; echo >.aws/new; chmod 444 out");
    expect(Object.keys(changesOf(ran))).toEqual([".aws/new"]);
    expect((await shell("chmod 755 out; grep -r . .")).output).toBe("./.env.example:example\n");
    for (const path of [...secrets, ...others]) expect(read(root, path)).toBe(SECRET);
  });

  test("a secret that appears between two commands is hidden from the second, however many there are", async () => {
    const root = makeFolder({ "deep/er/a.txt": "" });
    const { shell } = openJob(name, root);
    await shell("sleep 0.1");
    writeFiles(root, Object.fromEntries(Array.from({ length: 2500 }, (_, n) => [`deep/er/${n}.pem`, SECRET])));
    expect((await shell("ls deep/er")).output).toBe("a.txt\n");
  });

  test("a command may make its own .env, and forgetting that does not reveal the user's", async () => {
    const { shell, layer } = openJob(name, makeFolder({ ".env": SECRET }));
    expect(changesOf(await shell("printf own >.env"))).toEqual({ ".env": "own" });
    await layer.forget([".env"]);
    expect((await shell("ls -A")).output).toBe("");
  });

  test("tracked files that look secret are there, with their values masked", async () => {
    const tracked = {
      ".env.test": `MODE=testing\nTOKEN=${FIXTURE}\n`,
      "certs/a.pem": "cert\n",
      "test/.aws/config": "aws\n",
    };
    const root = commitAll(makeFolder({ ...tracked, ".gitignore": "b.pem\ncredentials\n" }));
    writeFiles(root, { "certs/b.pem": SECRET, "test/.aws/credentials": SECRET });
    const { shell, redactor } = openJob(name, root);
    const { output } = await shell(
      `git status --short; cat certs/* test/.aws/*; . ./.env.test; echo $MODE $TOKEN; [ $TOKEN = ${FIXTURE} ] && echo same`,
    );
    expect(redactor.mask(output)).toBe(`cert\naws\ntesting ${MASK}\nsame\n`);
  });

  test("a tracked secret file that the user has filled in is shown as it was committed", async () => {
    const root = commitAll(makeFolder({ ".env": "KEY=\n", "sub/.npmrc": "a=b\n" }));
    git(root, "update-index", "--skip-worktree", ".env");
    writeFiles(root, { ".env": `KEY=${SECRET}\n`, "sub/.npmrc": `a=${SECRET}\n` });
    expect((await openJob(name, root).shell("cat .env sub/.npmrc; git diff")).output).toBe("KEY=\na=b\n");
  });

  test("the operator's own list hides tracked files too, and an exception opens an untracked one", async () => {
    const root = writeFiles(commitAll(makeFolder({ "vault/a": SECRET, "b.pem": SECRET })), { "c.pem": "fixture" });
    const pathOptions = { extra_secret_paths: ["vault", "b.pem"], secret_path_exceptions: ["c.pem"] };
    expect((await openJob(name, root, { pathOptions }).shell("cat vault/a *.pem 2>&-")).output).toBe("fixture");
  });

  test("a hidden file or a dropped variable is blamed only when an error names it", async () => {
    const root = makeFolder({ ".env": `QUEUE_URL=${SECRET}\n`, ".npmrc": SECRET });
    const env = { ...process.env, DATABASE_URL: "postgres://a:b@localhost/c", SERVICE_KEY: API_KEY };
    const { node } = openJob(name, root, { env });
    const blamed = async (source) => (await node(source)).denials.map(({ kind, subject }) => `${kind} ${subject}`);
    expect(await blamed('throw new Error("process.env.OTHER not found; see your .npmrc")')).toEqual([]);
    expect(await blamed('fs.readFileSync(".env")')).toEqual(["secret .env"]);
    expect(await blamed('throw new Error("QUEUE_URL is not set")')).toEqual(["secret .env"]);
    expect(await blamed('throw new Error("DATABASE_URL is required")')).toEqual(["variable DATABASE_URL"]);
    expect(await blamed('throw new Error("SERVICE_KEY is required")')).toEqual([]);
  });
});
