import { createReader, createResultStore } from "../../src/index.js";

const [folder, quota, name] = process.argv.slice(2);
const store = createResultStore({ folder, max_bytes: Number(quota) }, () => undefined);

process.once("message", async () => {
  for (let number = 0, refusals = 0; refusals < 3; number++) {
    const seed = `${name}-${number}😀`;
    const saved = await store.save(
      "fetch",
      createReader({ content: seed.repeat(8000) }, () => undefined),
    );
    if (!saved.ok && saved.code !== "STORE_BUSY") refusals++;
    await new Promise((sent) =>
      process.send(saved.ok ? { id: saved.meta.result_id, seed } : { code: saved.code }, sent),
    );
  }
  process.disconnect();
});
process.send("ready");
