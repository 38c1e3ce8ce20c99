import { chmodSync, existsSync, readdirSync, readlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { removeTree } from "@understudy/base";
import { expect, onTestFinished, test } from "vitest";
import { sweepLayers } from "../src/index.js";
import { describeEach, FLAT, makeFolder, passes, runJob } from "./fixtures.js";

const EXPRESS = createRequire(import.meta.url).resolve("express");
const SERVER = `const app = require(${JSON.stringify(EXPRESS)})();
const upload = require("node:path").join(require("node:fs").realpathSync(require("node:os").tmpdir()), "upload.txt");
require("node:fs").writeFileSync(upload, "an upload");
app.get("/page", (_, response) => response.sendFile(__dirname + "/page.txt"));
app.get("/upload", (_, response) => response.sendFile(upload));
const server = app.listen(0, "127.0.0.1", async () => {
  const get = async (path) => (await fetch("http://127.0.0.1:" + server.address().port + path)).text();
  console.log(await get("/page"), "and", await get("/upload"));
  process.exit();
});`;

describeEach([...FLAT, "none mirror"], (name) => {
  async function annexAfter(root, stateFolder, script = "true", output = "") {
    const options = { allow_loopback: true, readable_paths: [join(import.meta.dirname, "../../../node_modules")] };
    expect(await runJob(name, root, script, { stateFolder, options })).toMatchObject(passes(output));
    const annex = readlinkSync(join(stateFolder, "annex"));
    onTestFinished(() => removeTree(annex));
    return annex;
  }

  test("Express serves files although the state folder lies below a dotted name", async () => {
    const root = makeFolder({ "server.cjs": SERVER, "page.txt": "a page" });
    await annexAfter(root, join(makeFolder(), ".local/state"), "node server.cjs", "a page and an upload\n");
  });

  test("an annex lasts between jobs, and is swept", async () => {
    const [root, stateFolder] = [makeFolder({ a: "" }), join(makeFolder(), ".local/state")];
    const annex = await annexAfter(root, stateFolder);
    expect(await annexAfter(root, stateFolder)).toBe(annex);
    const mirrors = join(annex, "mirrors", readdirSync(join(annex, "mirrors"))[0]);
    expect(readdirSync(mirrors)).toEqual(["0"]);
    await sweepLayers(stateFolder, 0);
    expect([readdirSync(mirrors), readdirSync(annex).sort()]).toEqual([[], ["caches", "jobs", "mirrors"]]);
  });

  test("an annex that was cleared, or that others can write, is not used again", async () => {
    const [root, stateFolder] = [makeFolder(), join(makeFolder(), ".state")];
    const cleared = await annexAfter(root, stateFolder);
    await removeTree(cleared);
    const opened = await annexAfter(root, stateFolder);
    chmodSync(opened, 0o777);
    expect(await annexAfter(root, stateFolder)).not.toBe(opened);
    expect(existsSync(cleared)).toBe(false);
  });
});
