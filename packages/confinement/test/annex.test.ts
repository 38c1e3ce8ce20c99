import { chmodSync, existsSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "@understudy/base";
import { expect, onTestFinished, test } from "vitest";
import { sweepLayers } from "../src/index.js";
import { describeEach, FLAT, makeFolder, openJob } from "./fixtures.js";

describeEach([...FLAT, "none mirror"], (name) => {
  async function runJob(root, stateFolder) {
    const { node, layers } = openJob(name, root, { stateFolder });
    const { output } = await node('console.log([".", os.tmpdir()].some((at) => fs.realpathSync(at).includes("/.")))');
    await layers.close();
    const annex = readlinkSync(join(stateFolder, "annex"));
    onTestFinished(() => removeTree(annex));
    expect(output).toBe("false\n");
    return annex;
  }

  test("a command's folders lie below no dotted name, last between jobs, and are swept", async () => {
    const [root, stateFolder] = [makeFolder({ a: "" }), join(makeFolder(), ".local/state")];
    const annex = await runJob(root, stateFolder);
    expect(await runJob(root, stateFolder)).toBe(annex);
    const mirrors = join(annex, "mirrors", readdirSync(join(annex, "mirrors"))[0]);
    expect(readdirSync(mirrors)).toEqual(["0"]);
    await sweepLayers(stateFolder, 0);
    expect([readdirSync(mirrors), readdirSync(annex).sort()]).toEqual([[], ["caches", "jobs", "mirrors"]]);
  });

  test("an annex that was cleared, or that others can write, is not used again", async () => {
    const [root, stateFolder] = [makeFolder(), join(makeFolder(), ".state")];
    const cleared = await runJob(root, stateFolder);
    await removeTree(cleared);
    const opened = await runJob(root, stateFolder);
    chmodSync(opened, 0o777);
    expect(await runJob(root, stateFolder)).not.toBe(opened);
    expect(existsSync(cleared)).toBe(false);
  });
});
