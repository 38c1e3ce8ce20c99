#!/usr/bin/env node
// Becomes each server's `dist/main.js`, and runs the bundle beside it.
import { homedir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { compileCached } from "./compile-cache.js";

const program = join(__dirname, "program.js");
// A server and a command line run different code.
const use = process.argv.length > 2 ? "command" : "server";
const cacheFile = join(homedir(), ".cache", "understudy", `${crc32(program)}-${use}-${process.version}`);
compileCached(program, cacheFile).runInThisContext()(require, program);
