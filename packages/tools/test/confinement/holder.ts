// A process that holds a runner and runs one command, for tests of what happens around that process.
import { createPathPolicy, createRedactor } from "@understudy/policy";
import { createCommandRunner, selectConfinement } from "../../src/commands/index.js";
import { commandOptionsSchema } from "../../src/commands/options.js";

const [name, root] = process.argv.slice(2);
const options = commandOptionsSchema.parse({ confinement: name });
const { confinement } = await selectConfinement({ options, env: process.env });
const policy = { paths: createPathPolicy(), redactor: createRedactor([]) };
const runner = createCommandRunner({ root, ...policy, options, env: process.env, confinement, maxOutputChars: 1000 });
await runner.run({ command: "node wait.cjs" });
