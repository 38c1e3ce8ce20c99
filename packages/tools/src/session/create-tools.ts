import type { Tool } from "@understudy/agent-loop";
import { createRunTool } from "../commands/index.js";
import { editTool } from "../edit/edit-tool.js";
import { writeTool } from "../edit/write-tool.js";
import type { ToolName } from "../options.js";
import { readTool } from "../read/read-tool.js";
import { deleteTool } from "../rearrange/delete-tool.js";
import { moveTool } from "../rearrange/move-tool.js";
import { globTool } from "../search/glob-tool.js";
import { grepTool } from "../search/grep-tool.js";
import { bindFileTool, type FileTool } from "../workspace/file-tool.js";
import type { Workspace } from "./open-workspace.js";
import type { RoutePath } from "./route-path.js";

/** Lets the argument `field` name a path in the scratch folder, or in the repository around the workspace. */
function routed<Field extends string, Input extends { [Name in Field]?: string | undefined }>(
  tool: FileTool<Input>,
  field: Field,
): (route: RoutePath) => FileTool<unknown> {
  return (route): FileTool<Input> => ({
    ...tool,
    async run(own, input, signal) {
      const { files, path, base } = route(input[field] || ".");
      if (base === undefined) return tool.run(own, input, signal);
      const reply = await tool.run(files, { ...input, [field]: path }, signal);
      const note = `[Paths below are relative to ${base}]\n`;
      return reply.ok ? { ok: true, text: note + reply.text } : { ...reply, message: note + reply.message };
    },
  });
}

const FILE_TOOLS: Record<Exclude<ToolName, "Run">, (route: RoutePath) => FileTool<unknown>> = {
  Read: routed(readTool, "file_path"),
  Glob: routed(globTool, "path"),
  Grep: routed(grepTool, "path"),
  Edit: routed(editTool, "file_path"),
  Write: routed(writeTool, "file_path"),
  Delete: routed(deleteTool, "file_path"),
  Move: () => moveTool,
};

/** The named tools, in that order. Run is left out of a workspace that was opened without a confinement. */
export function createTools(
  { files, route, commands }: Pick<Workspace, "files" | "route" | "commands">,
  names: readonly ToolName[],
): Tool[] {
  return names.flatMap((name): Tool[] => {
    if (name !== "Run") return [bindFileTool(FILE_TOOLS[name](route), files)];
    return commands ? [createRunTool(commands)] : [];
  });
}
