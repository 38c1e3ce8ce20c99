import { byName } from "../../words.js";
import type { Rule } from "../rule.js";
import { COMPILED } from "./compiled.js";
import { JAVASCRIPT } from "./javascript.js";
import { JVM_AND_DOTNET } from "./jvm-dotnet.js";
import { OTHERS } from "./others.js";
import { PYTHON } from "./python.js";

export const PROGRAMS = byName({ ...JAVASCRIPT, ...PYTHON, ...COMPILED, ...JVM_AND_DOTNET, ...OTHERS });

/** For the arguments of a script, or of a program that we know nothing about. */
export const SCRIPT_ARGUMENTS: Rule = { text: "-t -k -g -n" };
