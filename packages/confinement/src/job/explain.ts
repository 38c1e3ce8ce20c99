import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isWithin, relativeName } from "@understudy/base";
import type { Boundary } from "../backends/boundary.js";
import type { ConfinementName } from "../backends/confinement.js";
import type { Denial } from "../backends/denial.js";
import { deny } from "../backends/denial.js";

const MAX_OF_A_KIND = 3;
const MAX_LINE_CHARS = 1000;
const NO_NETWORK =
  /ENETUNREACH|EAI_AGAIN|ENOTCACHED|Network is unreachable|failure in name resolution|Could not resolve host|UnknownHostException/i;
const HOST_SERVICE = /ECONNREFUSED (?:127\.0\.0\.1|::1):\d+|Connection refused/;
/** Seatbelt reports no denials, but a refused `listen` has no other ordinary cause. */
const REFUSED_LISTEN =
  /listen EPERM.{0,60}(?:127\.0\.0\.1|::|0\.0\.0\.0)|listen tcp .{0,60}bind: operation not permitted/;
const READ_ONLY = /EROFS|Read-only file system/i;
const NOT_FOUND = /ENOENT|No such file|not found|Cannot find|does not exist/i;
const PATH_IN_TEXT = /['"‘`]([^'"‘’`\s]+)['"’`]|([^\s'"‘’`:(]+): Read-only|(?<![\w.:/])(\/[^\s'"‘’`:,)]+)/g;
/** Tools try these on every start, and do without. */
const ROUTINE = /^\/(?:proc|sys|dev|etc|run|var)(?:\/|$)|\/(?:\.(?:package|global)-cache|__pycache__|hsperfdata_)/;

export interface FailedCommand {
  backEnd: ConfinementName;
  boundary: Boundary;
  /** The workspace, from which subjects are named. */
  root: string;
  cwd: string;
  /** Real paths of the secrets that it could not see. */
  hidden: readonly string[];
  output: string;
  /** What the back end saw itself. */
  seen: readonly Denial[];
}

/** What the sandbox denied or hid, likeliest cause first. A `loopback` denial is never a guess from a refused connection. */
export function explainFailure(failed: FailedCommand): Denial[] {
  const { backEnd, boundary, output, seen, hidden } = failed;
  if (backEnd === "none") return [];
  const isMentioned = ({ subject }: Denial) => output.includes(basename(subject));
  const found = [
    ...seen,
    ...(backEnd === "bubblewrap" ? inferFromMounts(failed) : []),
    ...inferNetwork(failed),
  ].flatMap((denial) => {
    const { kind, subject } = denial;
    if (kind !== "read" && kind !== "write") return denial;
    if (hidden.some((path) => isWithin(subject, path))) return deny("secret", subject);
    const isRoutine = !isWithin(subject, boundary.top) && (ROUTINE.test(subject) || isWithin(boundary.top, subject));
    return isRoutine && !output.includes(`${subject}'`) && !output.includes(`${subject}:`) ? [] : denial;
  });
  const all = [...found, ...hidden.map((path) => deny("secret", path)).filter(isMentioned)];
  const ranked = [...all.filter(isMentioned), ...all].map((denial) => forReader(denial, failed));
  const distinct = [...new Map(ranked.map((denial) => [`${denial.kind} ${denial.subject}`, denial])).values()];
  const counts = new Map<string, number>();
  return distinct.filter(({ kind }) => {
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    return count < MAX_OF_A_KIND;
  });
}

function inferNetwork({ backEnd, boundary, output }: FailedCommand): Denial[] {
  if (boundary.network === "open") return [];
  const listen = backEnd === "landstrip" && boundary.network === "closed" && process.platform !== "linux";
  return [
    ...(listen && REFUSED_LISTEN.test(output) ? [deny("loopback", "a local port")] : []),
    ...(NO_NETWORK.test(output) ? [deny("network", "all other hosts")] : []),
    ...(backEnd === "bubblewrap" && HOST_SERVICE.test(output) ? [deny("network", "this machine's own services")] : []),
  ];
}

/** Under bubblewrap a denial looks like an ordinary error, so the errors are compared with the host's real files. */
function inferFromMounts({ boundary, cwd, output }: FailedCommand): Denial[] {
  const { top, readable, writable, downloads, home } = boundary;
  const visible = [top, home.shownAt, ...readable, ...writable, ...downloads];
  return output.split("\n").flatMap((whole) => {
    const line = whole.slice(0, MAX_LINE_CHARS);
    const isWrite = READ_ONLY.test(line);
    if (!isWrite && !NOT_FOUND.test(line)) return [];
    const paths = [...line.matchAll(PATH_IN_TEXT)].map((match) => resolve(cwd, match[1] ?? match[2] ?? match[3] ?? ""));
    if (isWrite) return paths.slice(-1).map((path) => deny("write", path));
    return paths
      .filter((path) => !visible.some((folder) => isWithin(path, folder)) && existsSync(path))
      .map((path) => deny("read", path));
  });
}

function forReader(denial: Denial, { root, boundary }: FailedCommand): Denial {
  if (!isWithin(denial.subject, boundary.top)) return denial;
  const subject = relativeName(root, denial.subject);
  // No setting opens version-control data, installed packages or protected files.
  return denial.kind === "secret" ? { ...denial, subject } : { kind: denial.kind, subject };
}
