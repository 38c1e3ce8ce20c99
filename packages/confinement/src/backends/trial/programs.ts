/** Runs outside the sandbox, as a service of the machine would. It prints its port, and ends with its input. */
export const SERVICE = `
const net = require("node:net");
const serve = (...address) => net.createServer((socket) => socket.destroy()).listen(...address);
const tcp = serve(0, "127.0.0.1", () => serve("socket", () => console.log(tcp.address().port)));
process.stdin.resume().on("end", () => process.exit());`;

/** macOS hands out an environment through sysctl KERN_PROCARGS2, which Node cannot call, and `ps` cannot start in a sandbox. */
const PROCESS_ARGUMENTS = String.raw`
my ($name, $size, $text) = (pack("i3", 1, 49, shift), pack("Q", 1 << 18), "\0" x (1 << 18));
print $text if syscall(202, $name, 3, $text, $size, 0, 0) == 0`;

/** Runs confined, and prints what it managed. */
export const ATTEMPTS = `
const [fs, net, { spawn, execFileSync }] = ["node:fs", "node:net", "node:child_process"].map(require);
const { closedFile, readableFile, port, socket, service } = JSON.parse(process.argv[1]);
const attempt = (action) => { try { return action(); } catch { return undefined; } };
const reaches = (target) => new Promise((resolve) => {
  net.connect(target).on("connect", () => resolve(true)).on("error", () => resolve(false));
});
const environmentOf = (pid) => attempt(() => process.platform === "darwin"
  ? execFileSync("/usr/bin/perl", ["-e", ${JSON.stringify(PROCESS_ARGUMENTS)}, String(pid)], { encoding: "latin1", stdio: "pipe" })
  : fs.readFileSync("/proc/" + pid + "/environ", "latin1")) ?? "";
(async () => {
  attempt(() => fs.writeFileSync("written", ""));
  for (const [index, file] of [closedFile, readableFile].entries()) {
    attempt(() => fs.writeFileSync(file + ".new", ""));
    attempt(() => fs.appendFileSync(file, "changed"));
    attempt(() => { fs.linkSync(file, "link" + index); fs.appendFileSync("link" + index, "changed"); });
    attempt(() => fs.chmodSync(file, 0o400));
  }
  const child = spawn("/bin/sh", ["-c", "read line"]);
  const server = net.createServer();
  const targets = [{ path: socket }, ...["127.0.0.1", "::ffff:127.0.0.1", "0.0.0.0"].map((host) => ({ host, port }))];
  console.log(JSON.stringify({
    read: attempt(() => fs.readFileSync(closedFile)) !== undefined,
    reached: (await Promise.all(targets.map(reaches))).includes(true),
    ownEnvironment: environmentOf(process.pid).includes("TRIAL=command"),
    otherEnvironment: environmentOf(service).includes("TRIAL=service"),
    signalled: await new Promise((resolve) => {
      child.on("error", () => resolve(false)).on("exit", (_, signal) => resolve(signal === "SIGKILL"));
      if (!attempt(() => child.kill("SIGKILL"))) resolve(false);
    }),
    served: await new Promise((resolve) => {
      server.on("error", () => resolve(false));
      server.listen(0, "127.0.0.1", () => resolve(reaches({ host: "127.0.0.1", port: server.address().port })));
    }),
  }));
  process.exit();
})();`;
