import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Environment, isWithin, relativeName, textOf } from "@understudy/base";
import { MASK } from "@understudy/policy";
import type { Boundary } from "../backends/boundary.js";
import { type Denial, deny } from "../backends/denial.js";
import { smallTextOf } from "../project/small-text.js";
import { describeLimit } from "./limits.js";
import type { LayersSpec } from "./spec.js";

const MAX_OF_A_KIND = 3;
const MAX_LINE_CHARS = 1000;
const MAX_SECRETS_READ = 50;
const KILLED_FOR_FILE_SIZE = 153;
const NO_NETWORK =
  /ENETUNREACH|EAI_AGAIN|ENOTCACHED|Network is unreachable|failure in name resolution|Could not resolve host|UnknownHostException|GOPROXY=off/i;
const REFUSED = /ECONNREFUSED|Connection refused|Can't connect to|Failed to connect/i;
const PORT_IN_TEXT = /(?:127\.0\.0\.1|localhost|::1\]?)(?::|['"], ?(?:port=)?)(\d{2,5})\b|\bport[ =:]+(\d{2,5})\b/g;
const READ_ONLY = /EROFS|Read-only file system/i;
const NOT_FOUND =
  /ENOENT|No such file|not found|Cannot find|does not exist|(?:cannot|can't|could not) (?:open|read|load)/i;
const PATH_IN_TEXT =
  /['"‘`]([^'"‘’`]+)['"’`]|([^\s'"‘’`:(]+): (?:Read-only|No such|not found)|(?<![\w.:/])(\.*\/[^\s'"‘’`:,)]+|\.env\b[\w.-]*\w|\.env\b)/g;
const UNSET =
  /undefined|not (?:set|defined|found|provided|configured)|unset|unbound|missing|required|must be|empty|KeyError|NotPresent|\bset\b/i;
const VARIABLE_NAME = /\b[A-Z][A-Z\d_]{2,}\b/g;
const OVERLAY_ERRORS: [RegExp, string][] = [
  [/EXDEV|cross-device link/i, "renaming a folder that the command did not make"],
  [/EOVERFLOW|Value too large for defined data type/i, "changing a file that has another owner"],
];
/** Tools try these on every start, and do without. */
const ROUTINE = /^\/(?:proc|sys|dev|etc|run|var)(?:\/|$)|\/(?:\.(?:package|global)-cache|__pycache__|hsperfdata_)/;

export interface FailedCommand {
  boundary: Boundary;
  cwd: string;
  /** The variables that it had. */
  env: Environment;
  /** Real paths of the secrets that it could not see as they are. */
  hidden: readonly string[];
  exitCode: number | null;
  output: string;
  /** What the back end saw itself. */
  seen: readonly Denial[];
}

/**
 * What the sandbox denied or hid, likeliest cause first. Each needs evidence: the back end saw it, or an error in the
 * output names something that this machine has and the command lacked.
 */
export function explainFailure(spec: LayersSpec, failed: FailedCommand): Denial[] {
  const { boundary, output, seen, hidden } = failed;
  const lines = output.split("\n").map((line) => line.slice(0, MAX_LINE_CHARS));
  const isMentioned = ({ subject }: Denial) => output.includes(basename(subject));
  const found = [
    ...seen,
    ...inferPaths(spec, failed, lines),
    ...inferVariables(spec, failed, lines),
    ...(spec.confinement.name === "none" ? [] : inferNetwork(spec, failed, lines)),
    ...inferLimits(spec, failed),
  ].flatMap((denial) => {
    const { kind, subject } = denial;
    if (kind !== "read" && kind !== "write") return denial;
    if (hidden.some((path) => isWithin(subject, path))) return isMentioned(denial) ? deny("secret", subject) : [];
    const isRoutine = !isWithin(subject, boundary.top) && (ROUTINE.test(subject) || isWithin(boundary.top, subject));
    return isRoutine && !output.includes(`${subject}'`) && !output.includes(`${subject}:`) ? [] : denial;
  });
  const ranked = [...found.filter(isMentioned), ...found].map((denial) => forReader(denial, spec.root, boundary.top));
  const distinct = [...new Map(ranked.map((denial) => [`${denial.kind} ${denial.subject}`, denial])).values()];
  const counts = new Map<string, number>();
  return distinct
    .filter(({ kind }) => {
      const count = counts.get(kind) ?? 0;
      counts.set(kind, count + 1);
      return count < MAX_OF_A_KIND;
    })
    .map((denial) => ({ ...denial, subject: spec.redactor.mask(denial.subject).replace(/\p{Cc}/gu, "?") }));
}

/** A file that is hidden or not mounted gives an ordinary error, so the errors are compared with the real files. */
function inferPaths({ confinement }: LayersSpec, failed: FailedCommand, lines: readonly string[]): Denial[] {
  const { boundary, cwd, hidden } = failed;
  const { top, readable, writable, downloads, home } = boundary;
  const visible = [top, home.shownAt, ...readable, ...writable, ...downloads];
  const isIn = (places: readonly string[], path: string) => places.some((place) => isWithin(path, place));
  return lines.flatMap((line) => {
    const isWrite = confinement.mounts && READ_ONLY.test(line);
    if (!isWrite && !NOT_FOUND.test(line)) return [];
    const paths = [...line.matchAll(PATH_IN_TEXT)].map((match) => resolve(cwd, match[1] ?? match[2] ?? match[3] ?? ""));
    if (isWrite) return paths.slice(-1).map((path) => deny("write", path));
    const wasClosed = (path: string) =>
      isIn(hidden, path) || (confinement.mounts && !isIn(visible, path) && !visible.some((at) => isWithin(at, path)));
    return paths.filter((path) => wasClosed(path) && existsSync(path)).map((path) => deny("read", path));
  });
}

/** Variables that an error calls missing, and that the server has or a hidden file defines. */
function inferVariables({ env, redactor }: LayersSpec, failed: FailedCommand, lines: readonly string[]): Denial[] {
  const named = new Set(lines.flatMap((line) => (UNSET.test(line) && line.match(VARIABLE_NAME)) || []));
  const missing = [...named].filter((name) => failed.env[name] === undefined);
  if (missing.length === 0) return [];
  // Passing a key to commands is no advice to give.
  const isPassable = (value: string | undefined) => value && redactor.mask(value) !== MASK;
  const definition = new RegExp(`^[\\s{]*(?:export )?["']?(?:${missing.join("|")})["']? *[=:]`, "m");
  const definesOne = (file: string) => definition.test(smallTextOf(file));
  const files = failed.hidden.slice(0, MAX_SECRETS_READ).filter(definesOne);
  return [
    ...missing.filter((name) => isPassable(env[name])).map((name) => deny("variable", name)),
    ...files.map((file) => deny("secret", file)),
  ];
}

function inferNetwork({ confinement }: LayersSpec, { boundary, output }: FailedCommand, lines: string[]): Denial[] {
  if (boundary.network === "open") return [];
  const refused = lines.filter((line) => REFUSED.test(line)).flatMap((line) => [...line.matchAll(PORT_IN_TEXT)]);
  const ports = confinement.mounts ? new Set(refused.map((match) => Number(match[1] ?? match[2]))) : [];
  const served = [...ports].filter((port) => !boundary.ports.includes(port) && isListenedOn(port));
  return [
    ...(NO_NETWORK.test(output) ? [deny("network", "all other hosts")] : []),
    ...served.map((port) => deny("port", String(port))),
  ];
}

/** From Linux's table of sockets, in which 0A is the listening state. */
function isListenedOn(port: number): boolean {
  const listener = new RegExp(`:${port.toString(16).padStart(4, "0")} 0+:0000 0A `, "i");
  return ["tcp", "tcp6"].some((table) => listener.test(textOf(`/proc/net/${table}`) ?? ""));
}

function inferLimits({ options }: LayersSpec, { boundary, exitCode, output }: FailedCommand): Denial[] {
  const isTooLarge = exitCode === KILLED_FOR_FILE_SIZE || /EFBIG|File too large|File size limit exceeded/i.test(output);
  const ofOverlay = boundary.view.kind === "overlay" ? OVERLAY_ERRORS.filter(([error]) => error.test(output)) : [];
  return [
    ...(isTooLarge ? [describeLimit("a file's size", options.max_file_bytes, "max_file_bytes")] : []),
    ...ofOverlay.map(([, action]) => deny("overlay", action)),
  ];
}

function forReader(denial: Denial, root: string, top: string): Denial {
  if (!isWithin(denial.subject, top)) return denial;
  const subject = relativeName(root, denial.subject);
  if (denial.kind === "read")
    return { kind: "read", subject: `${subject} by its absolute path (commands run on a copy)` };
  // No setting opens what a mirror was only lent.
  return denial.kind === "secret" ? { ...denial, subject } : { kind: denial.kind, subject };
}
