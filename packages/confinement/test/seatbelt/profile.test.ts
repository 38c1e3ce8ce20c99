import { expect, test } from "vitest";
import { seatbeltArguments } from "../../src/backends/seatbelt/profile.js";
import { readArguments } from "./profile.cjs";

const HOME = "/Users/ada";
const TOP = `${HOME}/code/app") (allow default) ; \\`;
const STATE = `${HOME}/Library/Caches/deepseek-mcp/layers`;
const MIRROR = `${STATE}/mirrors/1f/0/at/app`;
const ACCESS = {
  readable: ["/usr", "/System/Library", "/opt/homebrew", `${HOME}/.cargo/registry`, `${HOME}/shared`],
  writable: [`${HOME}/code`],
  closed: [TOP, `${STATE}/jobs/j1`],
  lent: [`${TOP}/data`, `${TOP}/.git/objects`],
  own: [MIRROR, `${STATE}/jobs/j1/0/tmp`],
  hidden: [`${TOP}/data/key.pem`, `${HOME}/shared/.env`, `${HOME}/code/lib/conf/.env`],
};

const profileFor = (reach, access = ACCESS) => readArguments(seatbeltArguments(access, reach));
const { allows } = profileFor({ kind: "ports", ports: [] });

test.for([
  [`${MIRROR}/src/a.js`, "write"],
  [`${STATE}/jobs/j1/0/tmp/x`, "write"],
  [`${HOME}/code/other/a`, "write"],
  ["/dev/null", "write"],
  ["/usr/bin/git", "read"],
  ["/opt/homebrew/bin/node", "read"],
  [`${HOME}/.cargo/registry/index`, "read"],
  [`${TOP}/data/big.csv`, "read"],
  [`${TOP}/.git/objects/pack/p`, "read"],
  ["/dev/urandom", "read"],
  [`${TOP}/src/a.js`, "none"],
  [`${TOP}/.git/config`, "none"],
  [`${TOP}/data-old/a`, "none"],
  [`${TOP}/data/key.pem`, "none"],
  [`${HOME}/shared/.env`, "none"],
  [`${HOME}/code/lib/conf/.env`, "none"],
  [`${STATE}/jobs/j1/1/tmp/x`, "none"],
  [`${STATE}/mirrors/1f/0/record.json`, "none"],
  [`${STATE}/mirrors/1f/1/at/app/a`, "none"],
  [HOME, "none"],
  [`${HOME}/.ssh/id_ed25519`, "none"],
  [`${HOME}/.cargo/credentials.toml`, "none"],
  [`${HOME}/Library/Keychains/login.keychain-db`, "none"],
  [`/System/Volumes/Data${HOME}/.ssh/id_ed25519`, "none"],
  ["/Library/Keychains/System.keychain", "none"],
  ["/Volumes/Backup/a", "none"],
  ["/private/tmp/a", "none"],
  ["/private/var/folders/ab/cd/T/xcrun_db", "none"],
  ["/dev/ttys001", "none"],
  ["/dev/disk0", "none"],
])("%s: %s", ([path, rights]) => {
  expect([allows("file-read-data", { path }), allows("file-write-data", { path })]).toEqual([
    rights !== "none",
    rights === "write",
  ]);
});

test.for([
  ["the mirror", `${STATE}/mirrors`],
  ["what is lent", TOP],
  ["the short link to the temporary folder", "/private/tmp"],
  ["fnm's link on PATH", `${HOME}/.local/state/fnm_multishells`],
])("realpath can pass the folders on the way to %s, and nobody can list them", ([, path]) => {
  const folder = { path, "vnode-type": "DIRECTORY" };
  expect([allows("file-read-metadata", folder), allows("file-read-data", folder)]).toEqual([true, false]);
});

test("a closed file's size stays unknown, and a program in the original cannot be started", () => {
  expect(allows("file-read-metadata", { path: `${HOME}/.ssh/id_ed25519`, "vnode-type": "REGULAR-FILE" })).toBe(false);
  expect([MIRROR, TOP].map((at) => allows("process-exec", { path: `${at}/target/app` }))).toEqual([true, false]);
});

test("no folder that a rule stands on can be removed or renamed", () => {
  const removes = (path) => allows("file-write-unlink", { path, "vnode-type": "DIRECTORY" });
  const anchors = [MIRROR, TOP, `${HOME}/code`, `${HOME}/code/lib`, `${HOME}/code/lib/conf`];
  expect([...anchors, `${MIRROR}/src`].filter(removes)).toEqual([`${MIRROR}/src`]);
});

test("an empty list opens nothing", () => {
  const empty = Object.fromEntries(Object.keys(ACCESS).map((list) => [list, []]));
  expect(profileFor({ kind: "ports", ports: [] }, empty).allows("file-read-data", { path: "/usr/a" })).toBe(false);
});

test.for([
  ["signal", { target: "same-sandbox" }, true],
  ["signal", { target: "others" }, false],
  ["process-info-pidinfo", { target: "others" }, false],
  ["sysctl-read", { "sysctl-name": "hw.ncpu" }, true],
  ["sysctl-read", { "sysctl-name": "kern.procargs2.501" }, false],
  ["sysctl-read", { "sysctl-name": "kern.proc.all" }, false],
  ["mach-lookup", { "global-name": "com.apple.system.opendirectoryd.libinfo" }, true],
  ["mach-lookup", { "global-name": "com.apple.SecurityServer" }, false],
  ["mach-lookup", { "global-name": "com.apple.coreservices.launchservicesd" }, false],
  ["mach-lookup", { "global-name": "com.apple.trustd.agent" }, false],
  ["system-fcntl", { "fcntl-command": "80" }, false],
  ["system-fcntl", { "fcntl-command": "110" }, false],
  ["appleevent-send", {}, false],
  ["ipc-posix-sem", {}, true],
])("%s of %o: %s", ([operation, request, isAllowed]) => {
  expect(allows(operation, request)).toBe(isAllowed);
});

const TARGETS = {
  service: { host: "127.0.0.1", port: 5432 },
  freePort: { host: "::1", port: 50_000 },
  localResolver: { host: "127.0.0.1", port: 53, isUdp: true },
  otherHost: { host: "example.invalid", port: 443 },
  resolver: { path: "/private/var/run/mDNSResponder" },
  docker: { path: `${HOME}/.docker/run/docker.sock` },
  projectSocket: { path: `${TOP}/s` },
  ownSocket: { path: `${MIRROR}/s` },
};

test.for([
  [{ kind: "ports", ports: [] }, ["ownSocket"]],
  [{ kind: "ports", ports: [5432] }, ["service", "ownSocket"]],
  [{ kind: "loopback", closedPorts: [5432] }, ["freePort", "ownSocket"]],
  [{ kind: "network" }, ["service", "freePort", "localResolver", "otherHost", "resolver", "ownSocket"]],
])("%j reaches %j", ([reach, reached]) => {
  const profile = profileFor(reach);
  expect(Object.keys(TARGETS).filter((name) => profile.allows("network-outbound", TARGETS[name]))).toEqual(reached);
  expect(profile.allows("network-bind", { host: "::", port: 0 })).toBe(reach.kind !== "ports");
});
