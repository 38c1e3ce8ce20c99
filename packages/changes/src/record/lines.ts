import * as z from "zod";
import { isTreePath } from "../tree/paths.js";
import { versionSchema } from "../tree/version.js";

export const FORMAT = 2;

export const pathSchema = z.string().refine(isTreePath);

const stepSchema = z.object({
  path: pathSchema,
  before: versionSchema,
  after: versionSchema,
  /**
   * `both` is an applied change that tools and commands made together. `unknown`, in format 1, is a change during
   * a command that was probably someone else's, and is undone only by name.
   */
  by: z.enum(["tool", "command", "both", "unknown"]),
  /** Format 1: matched by the project's ignore rules. */
  ignored: z.boolean().optional(),
});

/** Each side is the folder's mode, or null where there is no folder. */
const folderStepSchema = z.object({ path: pathSchema, before: z.number().nullable(), after: z.number().nullable() });

/** What is about to be done. It is on disk, with the bytes that it names, before the tree is touched. */
const intentSchema = z.object({
  begin: z.enum(["write", "undo", "redo"]),
  /** Null for a draft. */
  root: z.string().nullable(),
  steps: z.array(stepSchema),
  folders: z.array(folderStepSchema),
});

/** Follows an intent, and says where the result differs from it. */
const endSchema = z.object({
  missed: z.array(pathSchema),
  missedFolders: z.array(pathSchema),
  /** The files to which the disk gave another mode. */
  modes: z.array(z.tuple([pathSchema, z.number()])),
});

/** Format 1 recorded a write afterwards, and an undo or an apply (id -1) beforehand. */
const format1Schema = z.union([
  z.object({ id: z.number(), steps: z.array(stepSchema), createdFolders: z.array(pathSchema) }),
  z.object({ undone: z.array(pathSchema), createdFolders: z.array(pathSchema) }),
  z.object({ redone: z.array(pathSchema) }),
]);

/** One line of `changes.jsonl`. */
export const lineSchema = z.union([intentSchema, endSchema, format1Schema]);

export type Step = z.output<typeof stepSchema>;
export type FolderStep = z.output<typeof folderStepSchema>;
export type Intent = z.output<typeof intentSchema>;
export type End = z.output<typeof endSchema>;
export type Line = z.output<typeof lineSchema>;
