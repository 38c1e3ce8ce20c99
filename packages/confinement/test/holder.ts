// A process that holds a job's layers and runs one command, for tests of what happens around that process.

import { createPathPolicy, createRedactor } from "@understudy/policy";
import { openLayers, selectConfinement } from "../src/index.js";
import { commandOptionsSchema } from "../src/options.js";

const [name, root, stateFolder] = process.argv.slice(2);
const [backEnd, layer] = name.split(" ");
const options = commandOptionsSchema.parse({ confinement: backEnd, layer });
const { confinement } = await selectConfinement({ options, env: process.env });
const policy = { paths: createPathPolicy(), redactor: createRedactor([]) };
const layers = openLayers({ root, ...policy, options, env: process.env, confinement, stateFolder });
const onOutput = (text) => process.stdout.write(text);
await layers.first.run({ argv: ["node", "wait.cjs"], cwd: root, timeoutMs: 100_000, onOutput });
await layers.close();
