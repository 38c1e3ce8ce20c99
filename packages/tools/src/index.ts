export { selectConfinement } from "@understudy/confinement";
export * from "./commands/index.js";
export { describeTakenBack, nameSome, type TakenBack } from "./landing/taken-back.js";
export * from "./options.js";
export { watchSecretFiles } from "./secrets/learn.js";
export { storesPlaceholder } from "./secrets/seal.js";
export { createTools } from "./session/create-tools.js";
export { openWorkspace, type Workspace, type WorkspaceSpec } from "./session/open-workspace.js";
export { brokenJson, isJsonFile } from "./text/json.js";
