export type { Confinement, ConfinementName } from "../confinement/confinement.js";
export { findProgram } from "../confinement/find-program.js";
export { selectConfinement } from "../confinement/select.js";
export { createRunTool } from "./run-tool.js";
export { type CommandRunnerSpec, createCommandRunner } from "./runner.js";
export type { CommandRequest, CommandResult, CommandRunner, Denial } from "./runner-types.js";
