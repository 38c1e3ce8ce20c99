import { ancestorsOf, isWithin } from "@understudy/base";
import type { Access } from "../flat/access.js";
import { OPEN_NETWORK_RULES, SERVER_RULES, SYSTEM_RULES } from "./system-rules.js";

export type Reach =
  | { kind: "network" }
  /** All of loopback but `closedPorts`. */
  | { kind: "loopback"; closedPorts: readonly number[] }
  | { kind: "ports"; ports: readonly number[] };

/** A program can be started without being read, and one that was built in the original must not run. */
const READ = "file-read* file-map-executable process-exec";

/** The arguments of `sandbox-exec` before the command. Paths go in as parameters, so none is ever read as a rule. */
export function seatbeltArguments(access: Access, reach: Reach): string[] {
  const parameters = new Map<string, string>();
  function rule(head: string, paths: readonly string[], filter = (path: string) => `(subpath ${path})`): string {
    for (const path of paths) if (!parameters.has(path)) parameters.set(path, `PATH_${parameters.size}`);
    const filters = paths.map((path) => filter(`(param "${parameters.get(path)}")`));
    // A rule without a filter would apply to everything.
    return paths.length > 0 ? `(${head} ${filters.join(" ")})` : "";
  }
  const sockets = (verdict: string, paths: readonly string[]) => [
    rule(`${verdict} network-bind network-inbound`, paths, (path) => `(local unix-socket (subpath ${path}))`),
    rule(`${verdict} network-outbound`, paths, (path) => `(remote unix-socket (subpath ${path}))`),
  ];
  const open = (paths: readonly string[]) => [rule(`allow ${READ} file-write*`, paths), ...sockets("allow", paths)];
  const close = (paths: readonly string[]) => [rule(`deny ${READ} file-write*`, paths), ...sockets("deny", paths)];
  const { readable, writable, closed, lent, own, hidden } = access;
  const isWritable = (folder: string) => writable.some((root) => isWithin(folder, root));
  const profile = [
    SYSTEM_RULES,
    rule(`allow ${READ}`, readable),
    ...open(writable),
    ...close(closed),
    rule(`allow ${READ}`, lent),
    ...open(own),
    ...close(hidden),
    // A root that is replaced by a link, or a closed folder's parent that is renamed, would move these rules.
    rule(
      "deny file-write-unlink",
      [...writable, ...own, ...new Set([...closed, ...hidden].flatMap(ancestorsOf).filter(isWritable))],
      (path) => `(require-all (vnode-type DIRECTORY) (literal ${path}))`,
    ),
    networkRules(reach),
  ];
  return [
    "-p",
    profile.filter(Boolean).join("\n"),
    ...[...parameters].map(([path, name]) => `-D${name}=${path}`),
    "--",
  ];
}

function networkRules(reach: Reach): string {
  const ports = (verdict: string, list: readonly number[]) =>
    list.map((port) => `(${verdict} network-outbound (remote tcp "localhost:${port}"))`).join("\n");
  if (reach.kind === "network") return OPEN_NETWORK_RULES;
  return reach.kind === "loopback" ? SERVER_RULES + ports("deny", reach.closedPorts) : ports("allow", reach.ports);
}
