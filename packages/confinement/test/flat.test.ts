import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changesOf, describeEach, FLAT, isInstalled, makeFolder, openJob } from "./fixtures.js";

async function serve() {
  const server = createServer((socket) => socket.on("error", () => {}).end("reached")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address().port;
}

describeEach(FLAT, (name) => {
  test("removing or moving a link leaves its target", async () => {
    const { shell } = openJob(name, makeFolder({ "data.txt": "data" }));
    const ran = await shell("for l in a b c; do ln -s data.txt $l; done; rm a; unlink b; mv c d; rm d; cat data.txt");
    expect(ran).toMatchObject({ exitCode: 0, output: "data", changes: [] });
  });

  test("copies keep their times and modes, as fs.copyFile needs from Node 22", async () => {
    const { node } = openJob(name, makeFolder({ a: "#!" }));
    const ran = await node(`
      fs.copyFileSync("a", "b");
      const file = fs.openSync("b", "r+");
      fs.futimesSync(file, 1, 2); fs.fchmodSync(file, 0o700); fs.fchownSync(file, process.getuid(), -1);
      child_process.execSync("cp -p b c && tar cf $TMPDIR/t c && rm c && tar xf $TMPDIR/t");
      console.log(fs.statSync("c").mtimeMs, fs.statSync("c").mode.toString(8));`);
    expect([ran.output, changesOf(ran)]).toEqual(["2000 100700\n", { b: "#!", c: "#!" }]);
  });

  test("no mode or time changes outside, in the original or in what may be read", async () => {
    const [root, outside] = [makeFolder({ a: "" }), makeFolder({ a: "" })];
    const stamps = () => [root, outside].map((folder) => statSync(join(folder, "a")).ctimeMs);
    const before = stamps();
    const { shell } = openJob(name, root, { options: { readable_paths: [outside] } });
    // The quotes keep the project's path from being relocated.
    await shell(`for f in /""${root.slice(1)}/a ${outside}/a; do ln -sf $f l; chmod 600 $f l; touch $f l; done`);
    expect(stamps()).toEqual(before);
  });

  test("the temporary folder takes a bare mktemp, and has a real path also where a short link stands for it", async () => {
    const { shell } = openJob(name, makeFolder(), { stateFolder: join(makeFolder(), "deep".repeat(20)) });
    const ran = await shell(`node -e 'fs.realpathSync(process.argv[1])' "$(mktemp)"`);
    expect(ran).toMatchObject({ exitCode: 0, output: "" });
  });

  test("a named pipe carries data", async () => {
    expect((await openJob(name, makeFolder()).shell("mkfifo p; echo piped >p & cat p")).output).toBe("piped\n");
  });

  test.runIf(isInstalled("python3"))("Python has terminals and a process pool", async () => {
    const source =
      "import multiprocessing, os; a, b = os.openpty(); os.write(b, b'x'); print(multiprocessing.Pool(1).map(len, [os.read(a, 9)]))";
    expect((await openJob(name, makeFolder()).run(["python3", "-c", source])).output).toBe("[1]\n");
  });

  test("allow_ports opens the named service and no other", async () => {
    const [named, other] = [await serve(), await serve()];
    const { node } = openJob(name, makeFolder(), { options: { allow_ports: [named] } });
    const connect = (port) => node(`net.connect(${port}, "127.0.0.1").pipe(process.stdout)`);
    expect((await connect(named)).output).toBe("reached");
    expect((await connect(other)).denials).toEqual([
      { kind: "port", subject: String(other), setting: "commands.allow_ports" },
    ]);
  });
});
