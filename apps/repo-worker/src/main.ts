#!/usr/bin/env node
import { useCompileCache } from "@understudy/mcp-kit/compile-cache";

useCompileCache();
// Each branch loads only what it needs, so that a host does not wait for the command line's libraries.
if (process.argv.length > 2) await (await import("./cli/program.js")).runProgram(process.argv);
else (await import("./server/serve.js")).serve();
