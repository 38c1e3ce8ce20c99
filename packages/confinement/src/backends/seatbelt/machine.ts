import { execa } from "execa";

/** By absolute path, since they run unconfined. */
export const MAC_PROGRAMS = {
  sandboxExec: "/usr/bin/sandbox-exec",
  netstat: "/usr/sbin/netstat",
  nettop: "/usr/bin/nettop",
  xcodeSelect: "/usr/bin/xcode-select",
};

export type MacPrograms = typeof MAC_PROGRAMS;

/** Gives the TCP ports that are listening, or undefined when they cannot be known. */
export type ListPorts = () => Promise<number[] | undefined>;

async function outputOf(program: string, args: string[]): Promise<string | undefined> {
  const result = await execa(program, args, { env: { LC_ALL: "C" }, extendEnv: false, reject: false, timeout: 10_000 });
  return result.failed ? undefined : result.stdout;
}

const lister =
  (program: string, args: string[], row: RegExp): ListPorts =>
  async () => {
    const rows = (await outputOf(program, args))?.matchAll(row);
    return rows && [...new Set([...rows].map((match) => Number(match[1])))];
  };

/** Fastest first. From macOS 27, netstat is reported to list nothing for some users, and to succeed all the same. */
export const portListers = ({ netstat, nettop }: MacPrograms): ListPorts[] => [
  lister(netstat, ["-an", "-p", "tcp"], /^tcp\d*\s+\d+\s+\d+\s+\S*\.(\d+)\s+\S+\s+LISTEN\b/gm),
  lister(nettop, ["-n", "-x", "-L", "1", "-m", "tcp", "-J", "state"], /\btcp\d+ \S*[.:](\d+)<->.*,Listen\b/g),
];

/** git, make, cc and python3 in /usr/bin only start their namesakes there, which load frameworks from all of Xcode. */
export async function developerFolder({ xcodeSelect }: MacPrograms): Promise<string | undefined> {
  return (await outputOf(xcodeSelect, ["--print-path"]))?.replace(/(\.app)\/Contents\/Developer$/, "$1");
}
