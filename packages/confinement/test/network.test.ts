import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CONFINING, describeEach, MOUNTED, makeFolder, openJob } from "./fixtures.js";

async function listen(...address) {
  const server = createServer((socket) => socket.on("error", () => {}).end("reached")).listen(...address);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address();
}

const connectTo = (...address) => `net.connect(...${JSON.stringify(address)}).pipe(process.stdout);`;

const talkToItself = (address) => `
  const server = net.createServer((socket) => socket.end("own")).listen(${address}, () => {
    const bound = server.address();
    net.connect(bound.port ? { port: bound.port, host: "localhost" } : bound).on("end", () => server.close()).pipe(process.stdout);
  });`;

describeEach(CONFINING, (name) => {
  test("a service on the host's loopback is out of reach until the operator allows the network", async () => {
    const { port } = await listen(0, "127.0.0.1");
    const closed = await openJob(name, makeFolder()).node(connectTo(port, "127.0.0.1"));
    expect(closed.exitCode).toBe(1);
    expect(closed.denials.map(({ kind }) => kind)).toEqual(["port"]);
    const open = openJob(name, makeFolder(), { options: { allow_network: true } });
    expect((await open.node(connectTo(port, "127.0.0.1"))).output).toBe("reached");
  });

  test("the host's Unix sockets are out of reach, in the workspace too", async () => {
    const root = makeFolder();
    const { node } = openJob(name, root);
    for (const path of [join(makeFolder(), "s"), join(root, "s")]) {
      await listen(path);
      expect((await node(connectTo(path))).exitCode).toBe(1);
    }
  });

  test("a command can use a Unix socket of its own", async () => {
    const result = await openJob(name, makeFolder()).node(talkToItself('require("os").tmpdir() + "/s"'));
    expect(result).toMatchObject({ exitCode: 0, output: "own" });
  });

  test.for(['0, "127.0.0.1"', "0"])("a test server listening on (%s) works", async (address) => {
    const byDefault = await openJob(name, makeFolder()).node(talkToItself(address));
    expect(byDefault).toMatchObject({ exitCode: 0, output: "own" });
  });

  test.for(['0, "127.0.0.1"', "0"])("allow_loopback lets a test talk to its own server on (%s)", async (address) => {
    const { node } = openJob(name, makeFolder(), { options: { allow_loopback: true } });
    expect(await node(talkToItself(address))).toMatchObject({ exitCode: 0, output: "own" });
  });

  test("a failure that only speaks of loopback is not a loopback denial", async () => {
    const { node } = openJob(name, makeFolder());
    const { denials } = await node('throw new Error("connect ECONNREFUSED 127.0.0.1:80, listen EACCES 127.0.0.1")');
    expect(denials.filter(({ kind }) => kind === "loopback")).toEqual([]);
  });

  test("nor is a failure that follows a harmless look at a local port", async () => {
    const { port } = await listen(0, "127.0.0.1");
    const { exitCode, denials } = await openJob(name, makeFolder()).node(`
      net.createServer().on("error", () => {}).listen(0, "::1").unref();
      net.connect(${port}, "127.0.0.1").on("error", () => { throw new Error("expected 2, got 3"); });`);
    expect(exitCode).toBe(1);
    expect(denials.filter(({ kind }) => kind === "loopback")).toEqual([]);
  });
});

describeEach(MOUNTED, (name) => {
  test("a socket that one command leaves in the workspace can be replaced by the next", async () => {
    const { node } = openJob(name, makeFolder());
    const source =
      'fs.rmSync("left.sock", { force: true }); net.createServer().listen("left.sock", () => process.exit())';
    expect([(await node(source)).exitCode, (await node(source)).exitCode]).toEqual([0, 0]);
  });

  test("allow_ports opens the named services and no others", async () => {
    const [named, other] = [await listen(0, "127.0.0.1"), await listen(0, "127.0.0.1")];
    const { node } = openJob(name, makeFolder(), { options: { allow_ports: [named.port] } });
    for (const host of ["127.0.0.1", "localhost"])
      expect((await node(connectTo(named.port, host))).output).toBe("reached");
    expect((await node(connectTo(other.port, "127.0.0.1"))).denials).toEqual([
      { kind: "port", subject: String(other.port), setting: "commands.allow_ports" },
    ]);
  });

  test("an open port carries a large exchange whose one side ends first", async () => {
    const server = createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address();
    const { output } = await openJob(name, makeFolder(), { options: { allow_ports: [port] } }).node(`
      let bytes = 0;
      net.connect(${port}).on("data", (data) => { bytes += data.length; }).on("end", () => console.log(bytes)).end(Buffer.alloc(5e6));`);
    expect(output).toBe("5000000\n");
  });

  test("a refused connection to a port that nothing serves is not blamed on the sandbox", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    server.close();
    const { exitCode, denials } = await openJob(name, makeFolder()).node(connectTo(port, "127.0.0.1"));
    expect({ exitCode, denials }).toEqual({ exitCode: 1, denials: [] });
  });
});
