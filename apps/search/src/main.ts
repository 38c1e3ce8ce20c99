#!/usr/bin/env node
import { useCompileCache } from "@understudy/mcp-kit/compile-cache";

useCompileCache();
// Node ignores this signal, so that a write past the file size limit just fails. The lock library's exit hook would not.
process.on("SIGXFSZ", () => {});

if (process.argv.length > 2) {
  const { runCommandLine } = await import("./cli/program.js");
  await runCommandLine(process.argv, process.env);
} else {
  const { serve } = await import("./serve.js");
  serve(process.env);
}
