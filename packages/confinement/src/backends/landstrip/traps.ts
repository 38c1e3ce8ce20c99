import { existsSync } from "node:fs";
import type { LandstripControlResponse, LandstripFilesystemTrap, LandstripTrap } from "@landstrip/landstrip";
import { carriesMark, type Mark } from "../../process/mark.js";
import type { Denial } from "../denial.js";
import { deny } from "../denial.js";

const MAX_DENIALS_OF_A_KIND = 200;
const PROCESS_ENTRY = /^\/proc\/(\d+)(?:\/task(?:\/\d+)?)?(?:\/\w+)?$/;
const LOOPBACK = /^(?:127\.|\[::1\]|\[::ffff:127\.|0\.0\.0\.0:|\[::\])/;

/** Libraries bind this as they load, only to learn whether the machine has IPv6. */
const IPV6_CHECK = "[::1]:0";
const REFUSAL = /EACCES|permission ?denied|Errno 13/i;
const REFUSAL_CHARS = 20;

export interface TrapListener {
  /** Takes the command's output, which tells whether a denial mattered to it. */
  hear(text: string): void;
  /** Takes one line from landstrip, and gives the answer that it waits for, if any. */
  answer(line: string): string | undefined;
  denials(): Denial[];
  /** Why the command never started. */
  fault(): string | undefined;
}

/** On Linux, landstrip asks before it denies. That allows two things which a policy file cannot express. */
export function listenToTraps(mark: Mark, loopbackIsOpen: boolean): TrapListener {
  const denials = new Map<Denial["kind"], Set<string>>();
  const sharedMemory = new Set<string>();
  // Tools also try local ports on the off chance, and a test that then fails has failed for its own reasons.
  const passingTries = new Set<string>();
  let hasComplained = false;
  let lastWords = "";
  let fault: string | undefined;

  function note(kind: Denial["kind"], subject: string) {
    const subjects = denials.get(kind) ?? new Set();
    if (subjects.size < MAX_DENIALS_OF_A_KIND) denials.set(kind, subjects.add(subject));
  }

  /** The command's own entries in /proc, and shared memory that it made itself. */
  function isOwn({ path, operation, syscall }: LandstripFilesystemTrap): boolean {
    const pid = PROCESS_ENTRY.exec(path)?.[1];
    if (operation === "read" && (path === "/proc" || (pid && carriesMark(pid, mark)))) return true;
    // The C library makes a semaphore under one name and links it to another, of which landstrip says nothing.
    if (!/^\/dev\/shm\/[^/]+$/.test(path)) return false;
    if (!existsSync(path) && syscall.startsWith("open")) sharedMemory.add(path);
    return sharedMemory.has(path) || (syscall.startsWith("unlink") && path.startsWith("/dev/shm/sem.mp-"));
  }

  function weigh(kind: Denial["kind"], subject: string): Denial[] {
    if (hasComplained || !passingTries.has(subject)) return [deny(kind, subject)];
    return subject === IPV6_CHECK ? [] : [deny("network", subject)];
  }

  return {
    hear(text) {
      hasComplained ||= REFUSAL.test(lastWords + text);
      lastWords = text.slice(-REFUSAL_CHARS);
    },
    answer(line) {
      const trap = parseTrap(line);
      if (!trap) return undefined;
      if (trap.kind !== "filesystem" && trap.kind !== "network") {
        fault ??= trap.message;
        return undefined;
      }
      const isAllowed = trap.kind === "filesystem" && trap.state === "query" && isOwn(trap);
      if (trap.kind === "network") {
        note(!loopbackIsOpen && LOOPBACK.test(trap.target) ? "loopback" : "network", trap.target);
        if (trap.operation === "connect" || trap.target === IPV6_CHECK) passingTries.add(trap.target);
      } else if (!isAllowed) {
        note(trap.operation, trap.path);
      }
      const response: LandstripControlResponse = { query_id: trap.query_id, action: isAllowed ? "allow" : "deny" };
      return trap.state === "query" ? JSON.stringify(response) : undefined;
    },
    denials: () => [...denials].flatMap(([kind, subjects]) => [...subjects].flatMap((subject) => weigh(kind, subject))),
    fault: () => fault,
  };
}

/** A line is cut short when landstrip is killed as it writes. */
function parseTrap(line: string): LandstripTrap | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
