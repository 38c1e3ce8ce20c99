/** Claude Code kills a server about half a second after the first signal. */
const EXIT_DEADLINE_MS = 350;

/** Ends the process on a signal, end of input or a closed output. An open socket would otherwise keep it alive. */
export function exitWithHost(onExit: () => Promise<void>): void {
  let exiting = false;
  const exit = async () => {
    if (exiting) return;
    exiting = true;
    setTimeout(() => process.exit(0), EXIT_DEADLINE_MS);
    await Promise.allSettled([onExit()]);
    process.stdout.write("", () => process.exit(0));
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, exit);
  process.stdin.on("end", exit).on("error", exit);
  process.stdout.on("error", exit);
  // Losing the log is no reason to lose a job.
  process.stderr.on("error", () => {});
}
