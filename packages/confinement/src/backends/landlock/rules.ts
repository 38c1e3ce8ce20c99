import { join } from "node:path";
import { entryAt, isWithin, namesIn } from "@understudy/base";
import type { Access } from "../flat/access.js";

// The bits of LANDLOCK_ACCESS_FS_*, from <linux/landlock.h>.
const [EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_FILE, MAKE_CHAR, MAKE_REG, MAKE_BLOCK, TRUNCATE] = [
  1, 2, 4, 8, 32, 64, 256, 2048, 16_384,
] as const;
const READ = EXECUTE | READ_FILE | READ_DIR;
const WRITE = 0xffff & ~MAKE_CHAR & ~MAKE_BLOCK;
/** Semaphores are files there. Without the right to list it, other programs' names stay unknown. */
const SHARED_MEMORY = READ_FILE | WRITE_FILE | REMOVE_FILE | MAKE_REG | TRUNCATE;

const DEVICES = ["null", "zero", "full", "random", "urandom", "ptmx"].map((name) => `/dev/${name}`);
/** Landlock itself keeps a command from the environment, memory and open files of every process outside it. */
const MACHINE_FACTS = ["/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm"];

/** Rights over a path and all beneath it. */
export type Rule = [rights: number, path: string];

export function landlockRules(access: Access): { rules: Rule[]; writable: string[] } {
  const holes = [...access.closed, ...access.hidden];
  const rules = [
    ...[...access.readable, ...MACHINE_FACTS].flatMap((path) => around(holes, READ, path)),
    ...[...access.writable, ...DEVICES].flatMap((path) => around(holes, WRITE, path)),
    ...around(holes, SHARED_MEMORY, "/dev/shm"),
    ...access.lent.flatMap((path): Rule[] => [[READ_DIR, path], ...around(access.hidden, READ, path)]),
    // Unlike under bubblewrap it is seen to exist, so programs expect to list it.
    [READ_DIR, "/sys"] satisfies Rule,
    ...access.own.map((path): Rule => [WRITE, path]),
  ];
  const writable = rules.flatMap(([rights, path]) => (rights & WRITE_FILE && !DEVICES.includes(path) ? path : []));
  return { rules, writable };
}

/** Landlock can only allow. A folder that holds a hole is replaced by what lies beside the way to it. */
function around(holes: readonly string[], rights: number, path: string): Rule[] {
  const inner = holes.filter((hole) => isWithin(hole, path));
  if (inner.length === 0) return [[rights, path]];
  if (inner.includes(path)) return [];
  return namesIn(path)
    .map((name) => join(path, name))
    .flatMap((child) => (entryAt(child)?.isSymbolicLink() ? [] : around(inner, rights, child)));
}
