import type { Tool } from "@understudy/agent-loop";
import { createRunTool } from "./commands/index.js";
import { editTool } from "./edit/edit-tool.js";
import { writeTool } from "./edit/write-tool.js";
import type { ToolName } from "./options.js";
import { readTool } from "./read/read-tool.js";
import { deleteTool } from "./rearrange/delete-tool.js";
import { moveTool } from "./rearrange/move-tool.js";
import { globTool } from "./search/glob-tool.js";
import { grepTool } from "./search/grep-tool.js";
import { bindFileTool, type FileTool } from "./workspace/file-tool.js";
import type { Workspace } from "./workspace/open.js";

const FILE_TOOLS: Record<Exclude<ToolName, "Run">, FileTool<unknown>> = {
  Read: readTool,
  Glob: globTool,
  Grep: grepTool,
  Edit: editTool,
  Write: writeTool,
  Delete: deleteTool,
  Move: moveTool,
};

/** The named tools, in that order. Run is left out of a workspace that was opened without a confinement. */
export function createTools(workspace: Workspace, names: readonly ToolName[]): Tool[] {
  return names.flatMap((name): Tool[] => {
    if (name !== "Run") return [bindFileTool(FILE_TOOLS[name], workspace.files)];
    return workspace.commands ? [createRunTool(workspace.commands)] : [];
  });
}
