import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { ifReachable } from "@understudy/base";
import { expect, test } from "vitest";
import { openMirror } from "../../src/layer/mirror/index.js";
import { makeFolder, patchOf, read } from "../fixtures.js";

const NAMES = ["a", "a-b", "c"];

function contentsOf(root, folder = "") {
  return fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return `${path} -> ${fs.readlinkSync(join(root, path))}`;
    const mode = fs.statSync(join(root, path)).mode.toString(8);
    return entry.isFile() ? `${path} ${mode} ${read(root, path)}` : [`${path}/`, ...contentsOf(root, path)];
  });
}

function createEditor(seed) {
  let state = seed;
  const below = (count) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % count;
  };
  const anyPath = () => Array.from({ length: 1 + below(3) }, () => NAMES[below(NAMES.length)]).join("/");
  const clear = (file) => fs.rmSync(file, { recursive: true, force: true });
  const edits = [
    (file) => fs.writeFileSync(file, String(below(10))),
    (file) => {
      fs.writeFileSync(file, String(below(10)));
      fs.utimesSync(file, 1, 1);
    },
    (file) => fs.chmodSync(file, 0o755),
    (file) => fs.mkdirSync(file),
    (file) => fs.symlinkSync(`missing/${below(3)}`, file),
    (file, root) => fs.renameSync(join(root, anyPath()), file),
    clear,
  ];
  function edit(root) {
    for (let count = below(5); count > 0; count--) {
      const file = join(root, anyPath());
      const change = edits[below(edits.length)];
      ifReachable(() => {
        fs.mkdirSync(dirname(file), { recursive: true });
        if (below(3) === 0) clear(file);
        change(file, root);
      });
    }
  }
  return { below, anyPath, edit };
}

function mirrorOf(top, mirrorsFolder) {
  const isNever = () => false;
  const spec = { top, mirrorsFolder, jobFolder: makeFolder(), closesOriginal: true, env: {} };
  return openMirror({ ...spec, mounts: false, isDependency: isNever, isVcsInternal: isNever });
}

/** Set SEEDS for a longer search. */
const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 10) }, (_, at) => at + 1);

test.for(SEEDS)(
  "a fresh layer shows just the project, whatever users, layers and killed jobs did (%i)",
  async (seed) => {
    const { below, anyPath, edit } = createEditor(seed);
    const [top, mirrorsFolder] = [makeFolder(), makeFolder()];
    const record = join(mirrorsFolder, "0/record.json");
    for (let job = 0; job < 3; job++) {
      const recordBefore = ifReachable(() => read(record));
      const empty = mirrorOf(top, mirrorsFolder);
      const layers = [empty.branch(), empty.branch()];
      for (let step = 0; step < 12; step++) {
        edit(top);
        if (below(3) === 0) {
          for (const path of below(2) ? [anyPath()] : []) {
            const patched = await empty.prepare({ patch: patchOf({ [path]: "patch" }) });
            expect(read(patched.view.folder, path)).toBe("patch");
            await patched.collect();
          }
          const { view, collect } = await empty.prepare({ patch: new Map() });
          expect(contentsOf(view.folder)).toEqual(contentsOf(top));
          expect((await collect()).changes).toEqual([]);
          continue;
        }
        const layer = layers[below(layers.length)];
        const patch = patchOf(below(3) ? {} : { [anyPath()]: below(2) ? "p" : null });
        const prepared = await layer.prepare({ patch }, below(6) ? undefined : AbortSignal.abort());
        if (prepared.code === "cancelled") continue;
        expect(prepared).toMatchObject({ ok: true });
        edit(prepared.view.folder);
        const { changes } = await prepared.collect();
        if (below(2)) await layer.forget(changes.map(({ path }) => path));
        if (below(5) === 0) layers[layers.indexOf(layer)] = layer.branch();
        if (!layers.includes(layer)) await layer.close();
      }
      for (const layer of [...layers, empty]) await layer.close();
      const wasKilled = below(2) === 0;
      if (wasKilled) fs.writeFileSync(record, recordBefore ?? "");
    }
  },
);

test("a file whose folder was away while it was to be copied arrives with the next command", async () => {
  const top = makeFolder({ "d/a": "1" });
  const mirror = mirrorOf(top, makeFolder());
  // The sync asks for a cancel between looking at the project and copying it.
  const moveAway = { throwIfAborted: () => ifReachable(() => fs.renameSync(join(top, "d"), join(top, "away"))) };
  const first = await mirror.prepare({ patch: new Map() }, moveAway);
  expect(contentsOf(first.view.folder)).toEqual(["d/"]);
  fs.renameSync(join(top, "away"), join(top, "d"));
  expect(contentsOf((await mirror.prepare({ patch: new Map() })).view.folder)).toEqual(contentsOf(top));
  await mirror.close();
});

test("a file that a patch removed returns, although commands made and removed another there", async () => {
  const top = makeFolder({ a: "1" });
  const mirror = mirrorOf(top, makeFolder());
  for (const command of [(file) => fs.writeFileSync(file, ""), fs.rmSync]) {
    const { view, collect } = await mirror.prepare({ patch: patchOf({ a: null }) });
    command(join(view.folder, "a"));
    await collect();
  }
  expect(contentsOf((await mirror.prepare({ patch: new Map() })).view.folder)).toEqual(contentsOf(top));
  await mirror.close();
});
