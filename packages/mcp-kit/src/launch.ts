#!/usr/bin/env node
// Becomes each server's `dist/main.js`, and runs the bundle beside it.
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { crc32 } from "node:zlib";
import { ifReachable } from "@understudy/base";
import { compileCached } from "./compile-cache.js";

const program = join(__dirname, "program.js");
// A server and a command line run different code.
const use = process.argv.length > 2 ? "command" : "server";
// An empty HOME would put the cache in the workspace, which could then supply the code.
const home = ifReachable(homedir) ?? "";
const cacheFile = join(home, ".cache", "understudy", `${crc32(program)}-${use}-${process.version}`);
compileCached(program, isAbsolute(home) ? cacheFile : undefined).runInThisContext()(require, program);
