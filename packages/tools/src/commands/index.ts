export { type Environment, findProgram } from "@understudy/base";
export type { Confinement, ConfinementName, Denial } from "@understudy/confinement";
export { selectConfinement } from "@understudy/confinement";
export { judge as judgeRequest } from "./admit.js";
export { cutOutput } from "./output/cut.js";
export { createRunTool } from "./run-tool.js";
export { type CommandRunnerSpec, createCommandRunner } from "./runner.js";
export type { CommandRequest, CommandResult, CommandRunner } from "./runner-types.js";
