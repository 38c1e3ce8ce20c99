import { closeSync, openSync, readdirSync, readSync, type Stats } from "node:fs";
import { join } from "node:path";
import { entryAt, forEachPaced, hasSettled, ifReachable, statOf } from "@understudy/base";
import { type PathPolicy, type Redactor, secretNameFilter, secretValuesIn } from "@understudy/policy";
import { decode, isBinary } from "../text/decode.js";
import type { SecretFiles } from "../workspace/files.js";

const MAX_FILE_BYTES = 1_000_000;
const MAX_TOTAL_BYTES = 16_000_000;
/** Looking at every folder again may take this share of the time. In between, only the likely ones are looked at. */
const SHARE_OF_TIME = 1 / 50;
/** A folder that holds one of these is a build cache or a virtual environment. */
const SIGNS_OF_A_CACHE = ["CACHEDIR.TAG", "pyvenv.cfg"];

interface Folder {
  absolute: string;
  /** From the root whose rules apply, with its closing slash. */
  prefix: string;
  paths: PathPolicy;
  mayBeSecret: RegExp;
}

/** A folder and its rules. They hold down to the next such root. */
export interface RuledFolder {
  root: string;
  paths: PathPolicy;
}

interface Listing {
  stamp: string | undefined;
  folders: Folder[];
  secrets: string[];
}

/** Undefined while a further change could leave it the same. */
const stampOf = (stats: Stats) => (hasSettled(stats) ? `${stats.ino} ${stats.ctimeMs}` : undefined);

/** Teaches the redactor the values in these folders' secret files, ignored ones included, and keeps up with them. */
export function watchSecretFiles(roots: readonly RuledFolder[], redactor: Redactor): SecretFiles {
  const listings = new Map<string, Listing>();
  const likely = new Map(
    roots.map(({ root, paths }): [string, Folder] => [
      root,
      { absolute: root, prefix: "", paths, mayBeSecret: secretNameFilter(paths.secretGlobs) },
    ]),
  );
  const learned = new Map<string, string | undefined>();
  const inodes = new Map<string, Stats>();
  let bytesLeft = MAX_TOTAL_BYTES;
  let nextFullWalk = 0;
  let running: Promise<void> | undefined;

  function list({ absolute, prefix, paths, mayBeSecret }: Folder): Omit<Listing, "stamp"> {
    const entries = ifReachable(() => readdirSync(absolute, { withFileTypes: true })) ?? [];
    const listing: Omit<Listing, "stamp"> = { folders: [], secrets: [] };
    if (prefix !== "" && entries.some(({ name }) => SIGNS_OF_A_CACHE.includes(name))) return listing;
    const isAnyFileSecret = paths.isSecretFile(`${prefix}any`);
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (!entry.isDirectory()) {
        if ((isAnyFileSecret || mayBeSecret.test(entry.name)) && paths.isSecretFile(path))
          listing.secrets.push(join(absolute, entry.name));
      } else if (!paths.isVcsInternal(entry.name) && !paths.isDependency(entry.name)) {
        const inner = join(absolute, entry.name);
        if (!roots.some(({ root }) => root === inner))
          listing.folders.push({ absolute: inner, prefix: `${path}/`, paths, mayBeSecret });
      }
    }
    return listing;
  }

  function learn(file: string) {
    const stats = statOf(file);
    if (!stats?.isFile()) return;
    inodes.set(file, stats);
    const stamp = stampOf(stats);
    if (stamp !== undefined && stamp === learned.get(file)) return;
    if (!learned.has(file) && bytesLeft <= 0) return;
    const text = decode(ifReachable(() => startOf(file, Math.min(stats.size, MAX_FILE_BYTES))) ?? Buffer.alloc(0));
    if (!learned.has(file) && !isBinary(text)) bytesLeft -= text.length;
    learned.set(file, stamp);
    if (!isBinary(text)) redactor.learn(secretValuesIn(text));
  }

  async function walk() {
    const began = performance.now();
    const isFull = began >= nextFullWalk;
    const pending = new Map(likely);
    await forEachPaced(pending.values(), (folder) => {
      const stats = entryAt(folder.absolute);
      if (!stats?.isDirectory()) return;
      const stamp = stampOf(stats);
      const known = listings.get(folder.absolute);
      const listing = stamp !== undefined && known?.stamp === stamp ? known : { ...list(folder), stamp };
      listings.set(folder.absolute, listing);
      if (listing.secrets.length > 0) likely.set(folder.absolute, folder);
      listing.secrets.forEach(learn);
      for (const inner of listing.folders)
        if (isFull || !listings.has(inner.absolute)) pending.set(inner.absolute, inner);
    });
    if (isFull) nextFullWalk = began + (performance.now() - began) / SHARE_OF_TIME;
  }

  return {
    catchUp() {
      running ??= walk().finally(() => {
        running = undefined;
      });
      return running;
    },
    includes: ({ dev, ino }) => [...inodes.values()].some((secret) => secret.dev === dev && secret.ino === ino),
  };
}

function startOf(file: string, length: number): Buffer {
  const fd = openSync(file, "r");
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(fd, buffer));
  } finally {
    closeSync(fd);
  }
}
