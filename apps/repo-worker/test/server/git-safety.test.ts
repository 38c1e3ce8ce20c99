import { chmodSync, existsSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK, SUM_PROJECT } from "../support/project.js";
import { everythingUnder, setStage } from "../support/stage.js";
import { finish, fixSum, run } from "../support/steps.js";

test.each(["overlay", "mirror"])(
  "the server runs none of a repository's programs and writes nothing in .git (%s)",
  async (layer) => {
    const files = { ...SUM_PROJECT, ".gitattributes": "* filter=x diff=x\n" };
    const { repo, home, script, start } = await setStage({ files });
    const trap = join(home.root, "trap");
    home.write({ trap: `#!/bin/sh\ntouch ${trap}-sprung\ncat\n` });
    chmodSync(trap, 0o755);
    // A file dated after the index makes git compare its content.
    utimesSync(join(repo.root, "README.md"), new Date("2035"), new Date("2035"));
    for (const key of ["core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external"]) {
      repo.git("config", key, trap);
    }
    symlinkSync(trap, join(repo.root, ".git/hooks/post-index-change"));
    const before = everythingUnder(join(repo.root, ".git"));
    const otherIndex = join(home.root, "other-index");
    const env = {
      GIT_INDEX_FILE: otherIndex,
      GIT_DIR: "/nowhere",
      DEEPSEEK_MCP_LAYER: layer === "mirror" ? layer : "auto",
    };

    script([fixSum, run("echo more >> README.md; git status; git diff"), finish()]);
    const { delegate, act, health } = await start({ env });
    const { job_id } = await delegate({ objective: "Fix.", mode: "write", verification: [CHECK] });
    expect((await act(job_id, "undo")).restored).toEqual(["README.md", "src/sum.js"]);
    await health();
    expect(everythingUnder(join(repo.root, ".git"))).toBe(before);
    expect([existsSync(`${trap}-sprung`), existsSync(otherIndex)]).toEqual([false, false]);
    repo.git("status");
    expect(existsSync(`${trap}-sprung`)).toBe(true);
  },
);
