import { join } from "node:path";
import { namesIn, readJson } from "@understudy/base";
import * as z from "zod";
import { pathSchema } from "../record/lines.js";
import { versionSchema } from "../tree/version.js";

const writeSchema = z.object({
  files: z.array(z.object({ path: pathSchema, before: versionSchema, ignored: z.boolean() })),
  missingFolders: z.array(pathSchema),
});

const watchedSchema = z.object({
  stamp: z.string().optional(),
  version: versionSchema,
  ignored: z.boolean(),
  size: z.number(),
  /** Where the bytes are: an offset in the file `pack`, or a git object. */
  source: z.union([z.number(), z.string()]).optional(),
});

/** The tree as it was before a command. Tracked files that are not in `files` are in a frozen copy of git's index. */
const commandSchema = z.object({
  tree: z.object({
    files: z.array(z.tuple([pathSchema, watchedSchema])),
    folders: z.array(z.tuple([z.string(), z.object({ ignored: z.boolean(), closed: z.boolean().optional() })])),
    passedOver: z.array(z.string()),
    repositories: z.array(
      z.object({
        folder: z.string(),
        frozen: z.object({ folder: z.string(), workTree: z.string(), objects: z.string() }).optional(),
        plain: z.boolean().optional(),
      }),
    ),
  }),
  /** How long each repository's log of HEAD was. */
  heads: z.array(z.tuple([z.string(), z.object({ log: z.string(), size: z.number() })])),
});

/** A write or a command that the first release had begun when it was killed. */
const pendingSchema = z.object({
  id: z.number(),
  root: z.string(),
  /** The user's folder, where `root` is an isolated job's copy of it. */
  origin: z.string(),
  startedAt: z.number(),
  write: writeSchema.optional(),
  command: commandSchema.optional(),
});

export type Pending = z.output<typeof pendingSchema>;
export type PendingWrite = z.output<typeof writeSchema>;
export type PendingCommand = z.output<typeof commandSchema>;

/** A file that was cut short is left out: its write or command never began. */
export function listPending(scratch: string): Pending[] {
  return namesIn(scratch)
    .filter((name) => name.startsWith("pending-"))
    .flatMap((name) => readJson(join(scratch, name), pendingSchema) ?? [])
    .sort((a, b) => a.id - b.id);
}
