#!/usr/bin/env node
import { useCompileCache } from "@understudy/mcp-kit/compile-cache";

useCompileCache();

if (process.argv.length > 2) {
  const { runCommandLine } = await import("./cli/program.js");
  await runCommandLine(process.argv, process.env);
} else {
  const { serve } = await import("./serve.js");
  serve(process.env);
}
