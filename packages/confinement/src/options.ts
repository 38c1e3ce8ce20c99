import { isAbsolute } from "node:path";
import { commandRulesSchema } from "@understudy/policy/options";
import * as z from "zod";

const seconds = z.number().positive().max(86_400);

const MIB = 2 ** 20;
const GIB = 2 ** 30;
const bytes = z.int().min(MIB);

const hostPaths = z
  .array(
    z
      .string()
      .refine(
        (path) => (isAbsolute(path) || path.startsWith("~/")) && !path.includes("\0"),
        "Give an absolute path, or one that starts with ~/.",
      ),
  )
  .max(200);

export const commandOptionsSchema = z.strictObject({
  default_timeout_seconds: seconds.default(120).describe("How long a command may run when it names no limit."),
  max_timeout_seconds: seconds.default(600).describe("The longest that any command may run."),
  max_file_bytes: bytes.default(8 * GIB).describe("The largest file that a command may write."),
  max_disk_bytes: bytes
    .default(32 * GIB)
    .describe("The space for a command's temporary and home folders, and for what it writes on an overlay."),
  max_memory_bytes: bytes
    .optional()
    .describe("The memory for all of a command's processes, on Linux. By default, three quarters of the machine's."),
  ...commandRulesSchema.shape,
  confinement: z
    .enum(["auto", "bubblewrap", "landlock", "seatbelt", "none"])
    .default("auto")
    .describe(
      "What confines commands. `auto` tries bubblewrap and then Landlock on Linux, and Seatbelt on macOS. It never settles for `none`.",
    ),
  layer: z
    .enum(["auto", "overlay", "mirror"])
    .default("auto")
    .describe("What commands run on. `auto` takes an overlay where a trial passes, and otherwise a mirror."),
  allow_loopback: z
    .boolean()
    .default(false)
    .describe(
      "Under Landlock or Seatbelt, open all of TCP loopback, the services of this machine included. Bubblewrap always has a private one.",
    ),
  allow_network: z.boolean().default(false).describe("Let commands use the network, loopback included."),
  allow_ports: z
    .array(z.int().min(1024).max(65_535))
    .max(50)
    .default([])
    .describe("TCP ports of this machine's loopback that commands may reach, such as 5432 for Postgres."),
  readable_paths: hostPaths.default([]).describe("More files and folders that commands may read, secrets and all."),
  writable_paths: hostPaths.default([]).describe("More files and folders that commands may read and write."),
  pass_env: z
    .array(z.string().regex(/^[^=\0]+$/, "Give a variable's name, without a value."))
    .max(200)
    .default([])
    .describe("Names of more environment variables that commands receive."),
});

export type CommandOptions = z.output<typeof commandOptionsSchema>;
