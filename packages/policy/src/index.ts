export { childEnvironment } from "./environment.js";
export { type CommandRules, commandRulesSchema, type PathOptions, pathOptionsSchema } from "./options.js";
export { globProblem } from "./paths/glob-limits.js";
export { createPathPolicy, type PathPolicy, type PathPolicySpec } from "./paths/policy.js";
export { checkScope } from "./paths/scope.js";
export { toWorkspacePath } from "./paths/workspace-path.js";
export { createRedactor, MASK, type Redactor } from "./redaction.js";
export type { Refusal, RefusalCode, Verdict } from "./verdict.js";
