#!/usr/bin/env node
import { serve } from "./serve.js";

if (process.argv.length > 2) {
  const { runCommandLine } = await import("./cli/program.js");
  await runCommandLine(process.argv, process.env);
} else {
  serve(process.env);
}
