import type { Disk } from "../disk.js";
import { isCheckoutOf, readBlobs, type StaleEntry, sizesOnDisk } from "../git/index.js";
import { CHANGE_LIMITS } from "../limits.js";
import { hashOf, type Version } from "../record/version.js";
import type { Repositories } from "./repositories.js";

/** A tracked file that a frozen index vouched for until now. */
export interface Unvouched extends StaleEntry {
  path: string;
}

const GIT_LINK = 0o120000;

/** Hands over blobs that were checked against the disk when their files were last read. */
export async function* fetchChecked(
  repositories: Repositories,
  wanted: readonly { path: string; id: string; size: number }[],
): AsyncGenerator<Buffer> {
  for (const [repository, group] of repositories.group(wanted)) {
    const git = repositories.gitFor(repository);
    if (git) for await (const [, bytes] of readBlobs(git, [...group.values()])) yield bytes;
  }
}

/** Works out what each file held, from its blob and the size that the index saw on disk. Leaves out those it cannot. */
export async function* rebuildVouched(
  repositories: Repositories,
  files: readonly Unvouched[],
  disk: Disk,
): AsyncGenerator<{ path: string; version: Version; bytes: Buffer }> {
  for (const [repository, group] of repositories.group(files)) {
    const frozen = repositories.frozenGitFor(repository);
    if (!frozen) continue;
    const sizes = await sizesOnDisk(frozen, [...group.keys()]);
    const wanted = Array.from(group, ([inside, file]) => ({ ...file, size: sizes.get(inside) ?? Number.NaN }));
    const readable = wanted.filter(({ size }) => size <= CHANGE_LIMITS.fileBytes);
    for await (const [file, blob] of readBlobs(frozen, readable)) {
      const bytes = asOnDisk(file, blob, disk);
      if (!bytes) continue;
      const version: Version =
        file.mode === GIT_LINK
          ? { type: "link", target: bytes.toString() }
          : { type: "file", hash: hashOf(bytes), mode: modeOf(file, disk) };
      yield { path: file.path, version, bytes };
    }
  }
}

/** Without a filter git only ever drops carriage returns, so the size tells whether it dropped none or all. */
function asOnDisk({ path, id, size }: Unvouched & { size: number }, blob: Buffer, disk: Disk): Buffer | undefined {
  if (blob.length === size) return blob;
  const withCrlf = Buffer.from(blob.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
  if (withCrlf.length === size) return withCrlf;
  // Mixed line endings cannot be rebuilt, but a file that was merely touched still has them.
  const { bytes } = disk.read(path);
  return bytes?.length === size && isCheckoutOf(id, bytes) ? bytes : undefined;
}

/** Git keeps only the executable bit; the other bits are taken from the file as it is now. */
function modeOf({ path, mode }: Unvouched, disk: Disk): number {
  const stats = disk.stat(path);
  if (!stats?.isFile()) return mode & 0o777;
  const now = stats.mode & 0o7777;
  if ((now & 0o100) === (mode & 0o100)) return now;
  return mode & 0o100 ? now | ((now & 0o444) >> 2) : now & ~0o111;
}
