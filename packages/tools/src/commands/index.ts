export { judge as judgeRequest } from "./admit.js";
export { cutOutput } from "./output/cut.js";
export { createRunTool } from "./run-tool.js";
export type {
  CheckLayer,
  CheckRequest,
  CheckResult,
  CommandRequest,
  CommandResult,
  CommandRunner,
  Replacements,
} from "./runner-types.js";
