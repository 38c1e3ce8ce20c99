import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { posix } from "node:path";
import { ifReachable } from "@understudy/base";
import { hashOf, type Write } from "@understudy/changes";
import type { LayerChange } from "@understudy/confinement";
import { storesPlaceholder } from "../secrets/seal.js";
import type { Files } from "../workspace/files.js";
import type { TakenBack } from "./taken-back.js";
import { isOutside } from "./tool-output.js";

const MAX_FILES = 20_000;
const MAX_BYTES = 256 * 1024 * 1024;

type Judged = Write | TakenBack["cause"] | undefined;

/** Splits a command's changes to source into the writes that the file tools could have made, and the rest. */
export function planLanding(
  files: Files,
  changes: readonly LayerChange[],
  wasOvertaken: (path: string) => boolean,
): { writes: Write[]; takenBack: TakenBack[] } {
  const sizeOf = ({ file }: LayerChange) => (file ? lstatSync(file).size : 0);
  const permitted = changes.filter(({ path }) => !judgePath(files, path));
  if (permitted.length > MAX_FILES || permitted.reduce((sum, change) => sum + sizeOf(change), 0) > MAX_BYTES) {
    return {
      writes: [],
      takenBack: changes.map(({ path }) => ({ path, cause: judgePath(files, path) ?? "too_many" })),
    };
  }
  const judged = new Map<string, Judged>();
  const removedBySize = new Map<number, Write[]>();
  for (const change of permitted.filter(({ file }) => file === null)) {
    const write = judgeChange(files, change, wasOvertaken, false);
    judged.set(change.path, write);
    if (typeof write !== "object") continue;
    const size = files.tree.stat(change.path)?.size ?? 0;
    const alike = removedBySize.get(size) ?? [];
    removedBySize.set(size, alike);
    alike.push(write);
  }
  for (const change of changes.filter(({ path }) => !judged.has(path))) {
    const origin = change.file && movedFrom(change.file, removedBySize);
    const write = judgePath(files, change.path) ?? judgeChange(files, change, wasOvertaken, Boolean(origin));
    judged.set(change.path, write);
    // Landing only the removal would lose the file.
    if (origin && typeof write === "string") judged.set(origin, "half_a_move");
  }
  return {
    writes: [...judged.values()].filter((write) => typeof write === "object"),
    takenBack: [...judged].flatMap(([path, cause]) => (typeof cause === "string" ? { path, cause } : [])),
  };
}

function judgePath({ paths }: Files, path: string): TakenBack["cause"] | undefined {
  if (isOutside(path)) return "out_of_scope";
  const verdict = paths.judgeWrite(path);
  if (verdict.ok) return paths.isSecretFile(path) ? "protected" : undefined;
  return verdict.code === "out_of_scope" ? "out_of_scope" : "protected";
}

function movedFrom(file: string, removedBySize: ReadonlyMap<number, readonly Write[]>): string | undefined {
  const stats = lstatSync(file);
  const removed = stats.isFile() && stats.size > 0 ? removedBySize.get(stats.size) : undefined;
  const bytes = removed && ifReachable(() => readFileSync(file));
  const hash = bytes && hashOf(bytes);
  return removed?.find(({ from }) => from?.type === "file" && from.hash === hash)?.path;
}

function judgeChange(
  files: Files,
  { path, file }: LayerChange,
  wasOvertaken: (path: string) => boolean,
  isMoved: boolean,
): Judged {
  const old = files.tree.read(path);
  // Asked after the read: the journal then refuses any change that comes later still.
  if (wasOvertaken(path)) return "overtaken";
  const from = old.version;
  const standing = files.tree.stat(path);
  if (from?.type === "unread" || (standing?.isFile() && standing.nlink > 1)) return "unwritable";
  if (file === null) return from === null ? undefined : { path, from, to: null };

  const stats = lstatSync(file);
  if (stats.isSymbolicLink()) {
    const link = readlinkSync(file);
    return mayLink(files, path, link) ? { path, from, to: { link } } : "link";
  }
  if (stats.size > files.maxWriteBytes && !isMoved) return "too_large";
  const bytes = ifReachable(() => readFileSync(file));
  if (!bytes) return "unwritable";
  const isNewContent = !old.bytes?.equals(bytes);
  if (isNewContent && standing?.isFile() && (standing.mode & 0o222) === 0) return "unwritable";
  if (isNewContent && !isMoved && storesPlaceholder(old.bytes, bytes)) return "masked";
  return { path, from, to: { bytes, mode: stats.mode & 0o777 } };
}

function mayLink({ paths }: Files, path: string, link: string): boolean {
  // A `..` after a name would depend on whether that name is itself a link.
  if (posix.isAbsolute(link) || /(?:^|\/)(?!\.\.?\/)[^/]+\/(?:\.\/)*\.\.(?:\/|$)/.test(link)) return false;
  const target = posix.join(posix.dirname(path), link);
  // A link called `.github` would give an ordinary folder's files a protected name.
  const lastNames = paths.protectedNames.flatMap((name) => name.split("/").slice(1));
  return paths.judgeRead(target).ok && !lastNames.some((name) => paths.isProtected(`${path}/${name}`));
}
