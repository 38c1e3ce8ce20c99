import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { findProgram } from "@understudy/base";
import { expect, onTestFinished, test } from "vitest";
import { openSeatbelt } from "../../src/backends/seatbelt/backend.js";
import { changesOf, commitAll, describeEach, makeFolder, openJob, read, SECRET } from "../fixtures.js";

/** Prints this machine's listening ports, each in `format`. */
const listing = (format) => `#!/bin/sh
awk '$4 == "0A" { sub(/.*:/, "", $2); print $2 }' /proc/net/tcp* | while read -r port; do printf '${format}\\n' "0x$port"; done`;
const NETSTAT = listing("tcp46      0      0  *.%d                 *.*                    LISTEN     ");
const NETTOP = listing("tcp4 127.0.0.1:%d<->*:*,Listen,");
const SILENT = "#!/bin/sh\n";
const STAND_IN = `#!/bin/sh
STAND_IN_BWRAP=${findProgram("bwrap", process.env)} exec ${process.execPath} ${join(import.meta.dirname, "sandbox-exec.cjs")} "$@"`;

function openOnMac(scripts = {}) {
  const all = { sandboxExec: STAND_IN, netstat: NETSTAT, nettop: NETTOP, xcodeSelect: "#!/bin/sh\nexit 2", ...scripts };
  const folder = makeFolder(all);
  return openSeatbelt(Object.fromEntries(Object.keys(all).map((name) => [name, join(folder, name)])));
}

async function serve() {
  const server = createServer((socket) => socket.on("error", () => {}).end("reached")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address().port;
}

const connectTo = (port) => `net.connect(${port}, "127.0.0.1").pipe(process.stdout)`;
const OWN_SERVER = `const server = net.createServer((socket) => socket.end("own")).listen(0, "127.0.0.1", () =>
  ${connectTo("server.address().port")}).unref()`;

// The stand-in needs bubblewrap. On a Mac, every other test of this package runs under the real Seatbelt.
describeEach(["bubblewrap mirror"], () => {
  const jobUnder = ({ confinement }, root = makeFolder(), options = {}) =>
    openJob("seatbelt mirror", root, { confinement, options });

  test("a command works on a mirror, with git and all of Xcode, and the project stays closed", async () => {
    const xcode = join(makeFolder({ "Xcode.app/Contents/SharedFrameworks/f": "framework\n" }), "Xcode.app");
    const opened = await openOnMac({ xcodeSelect: `#!/bin/sh\necho ${xcode}/Contents/Developer` });
    expect([opened.confinement.name, await opened.confinement.findWarnings()]).toEqual(["seatbelt", []]);
    const root = commitAll(makeFolder({ a: "a", ".gitignore": ".env", ".env": SECRET, original: "" }));
    const { shell } = jobUnder(opened, root);
    const ran = await shell(`printf b >>${root}/a; pwd; git status --short; cat ${xcode}/Contents/SharedFrameworks/f`);
    expect([ran.output, changesOf(ran), read(root, "a")]).toEqual([`${root}\n M a\nframework\n`, { a: "ab" }, "a"]);
    const unrelocated = await shell(`cat .env /""${root.slice(1)}/.env`);
    expect([unrelocated.exitCode, unrelocated.output.includes(SECRET)]).toEqual([1, false]);
  });

  test("mktemp takes Apple's options, and keeps to the temporary folder unless it is given a template", async () => {
    const forms = ["", "-d", "-dq -t name", "here.XXXXXX", "-p . there.XXXXXX"];
    const script = forms.map((form) => `ls -dF "$(mktemp ${form})"`).join("; ");
    const { output } = await jobUnder(await openOnMac()).shell(`{ ${script}; } | sed "s|^$TMPDIR/|T/|"`);
    expect(output.replace(/\.\w+/g, "")).toBe("T/tmp\nT/tmp/\nT/name/\nhere\n./there\n");
  });

  test.for([
    ["netstat", { nettop: SILENT }],
    ["nettop, where netstat lists nothing", { netstat: SILENT }],
  ])("loopback is open but for the ports listed by %s", async ([, scripts]) => {
    const opened = await openOnMac(scripts);
    const [allowed, closed] = [await serve(), await serve()];
    const { node } = jobUnder(opened, makeFolder(), { allow_ports: [allowed] });
    expect([(await node(OWN_SERVER)).output, (await node(connectTo(allowed))).output]).toEqual(["own", "reached"]);
    expect((await node(connectTo(closed))).denials).toEqual([
      { kind: "port", subject: String(closed), setting: "commands.allow_ports" },
    ]);
  });

  test("where no program lists the ports, loopback stays closed until the operator opens it", async () => {
    const opened = await openOnMac({ netstat: SILENT, nettop: "#!/bin/sh\nexit 1" });
    expect(await opened.confinement.findWarnings()).toEqual([expect.stringContaining("commands.allow_loopback")]);
    expect((await jobUnder(opened).node(OWN_SERVER)).denials).toMatchObject([{ kind: "loopback" }]);
    expect((await jobUnder(opened, makeFolder(), { allow_loopback: true }).node(OWN_SERVER)).output).toBe("own");
  });

  test.for([
    [
      "confines nothing",
      'until [ "$1" = -- ]; do shift; done; shift; exec "$@"',
      /cannot read outside it.*cannot change a file.*cannot reach a service.*environment/,
    ],
    ["is in another sandbox", "echo 'sandbox-exec: sandbox_apply: Operation not permitted'; exit 71", /do not nest/],
  ])("a sandbox-exec that %s is refused with the cause", async ([, script, cause]) => {
    expect(await openOnMac({ sandboxExec: `#!/bin/sh\n${script}` })).toMatchObject({
      ok: false,
      message: expect.stringMatching(cause),
    });
  });
});
