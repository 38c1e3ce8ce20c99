import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setStage } from "../support/stage.js";
import { call, edit, finish, read, run, turn } from "../support/steps.js";

const LEARNED = "plum-Tart-4471";
const NAMED = "BlueOtterRiver";
const KEY_LINES = Array.from(
  { length: 12 },
  (_, line) => `MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC${line}x`,
);
const VALUES = new RegExp(`${LEARNED}|${NAMED}|MIIEvQ`);

async function stageWithSecrets() {
  const stage = await setStage({
    files: {
      ".gitignore": ".env\n",
      "db.js": `connect("${LEARNED}");\n`,
      "app.ini": `[db]\n${"# about the database\n".repeat(20)}password = ${NAMED}\nport = 1\n`,
      "keys.js": `\`-----BEGIN PRIVATE KEY-----\n${KEY_LINES.join("\n")}\n-----END PRIVATE KEY-----\`;\n`,
      "notes.md": `Use ${LEARNED}.\nold\n`,
      "check.cjs": `console.log("not ok 1 - " + require("fs").readFileSync("notes.md", "utf8")); process.exit(1);`,
    },
  });
  stage.repo.write({ "db.js": "connect(process.env.DB_PASSWORD);\n", ".env": `DB_PASSWORD=${LEARNED}\n` });
  stage.repo.commit();
  return stage;
}

test("no secret reaches the model or the host: in files, history, output, checks, diffs or the log", async () => {
  const stage = await stageWithSecrets();
  stage.script([
    run("git log -p"),
    read("app.ini"),
    turn(call("Grep", { pattern: "Use|port" })),
    edit("notes.md", "old", "new"),
    edit("app.ini", "port = 1", "port = 2"),
    run("sed -i 7d keys.js"),
    run("node check.cjs"),
    finish(),
  ]);
  const { delegate } = await stage.start();
  const result = await delegate({ objective: "Tidy.", mode: "write", verification: ["node check.cjs"] });
  expect(stage.told(1)).toMatch(/-connect\("\[masked-secret:\w+\]"\)/);
  expect(JSON.stringify(stage.chats())).not.toMatch(VALUES);
  expect(result.changed_files).toEqual(["app.ini", "keys.js", "notes.md"]);
  expect(result.diff).toContain(" password = [masked-secret]\n-port = 1\n+port = 2\n");
  expect(JSON.stringify(result)).not.toMatch(VALUES);

  // A later process has learned nothing from the job, and may have to rebuild its result.
  for (const view of ["diff", "log", "result"]) {
    if (view === "result") rmSync(join(stage.stateDir, "jobs", result.job_id, "result.json"));
    const shown = JSON.stringify(await (await stage.start()).job({ job_id: result.job_id, view }));
    expect(shown).toContain("Use [masked-secret");
    expect(shown).not.toMatch(VALUES);
  }
});

test("a reviewer is not shown the middle of a key", async () => {
  const stage = await stageWithSecrets();
  const judgements = [{ point: 1, verdict: "unknown", why: "It is masked.", citations: [] }];
  stage.script([run("sed -i 7d keys.js"), finish(), turn(call("Finish", { judgements }))]);
  await (await stage.start()).delegate({ objective: "Tidy.", mode: "write", review: true });
  expect(stage.told(2)).toContain("\n-[masked-secret]\n");
  expect(JSON.stringify(stage.chats())).not.toMatch(VALUES);
});
