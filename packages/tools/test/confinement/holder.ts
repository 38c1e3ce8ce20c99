// A process that holds a runner and runs one command, for tests of what happens around that process.

import { selectConfinement } from "@understudy/confinement";
import { commandOptionsSchema } from "@understudy/confinement/options";
import { createPathPolicy, createRedactor } from "@understudy/policy";
import { createCommandRunner } from "../../src/commands/index.js";

const [name, root] = process.argv.slice(2);
const options = commandOptionsSchema.parse({ confinement: name });
const { confinement } = await selectConfinement({ options, env: process.env });
const policy = { paths: createPathPolicy(), redactor: createRedactor([]) };
const runner = createCommandRunner({ root, ...policy, options, env: process.env, confinement, maxOutputChars: 1000 });
await runner.run({ command: "node wait.cjs" });
