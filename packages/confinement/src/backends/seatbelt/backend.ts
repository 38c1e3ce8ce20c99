import { join } from "node:path";
import { failure, isProgram, type Outcome } from "@understudy/base";
import { launch } from "../../process/launch.js";
import type { Boundary } from "../boundary.js";
import type { Confinement } from "../confinement.js";
import { type Denial, deny } from "../denial.js";
import { accessOf } from "../flat/access.js";
import { withOwnFolders } from "../flat/environment.js";
import { listenForRefusals } from "../flat/refusals.js";
import { describeBroken, tryPromises } from "../trial/promises.js";
import { developerFolder, type ListPorts, MAC_PROGRAMS, portListers } from "./machine.js";
import { wrapMktemp } from "./mktemp.js";
import { type Reach, seatbeltArguments } from "./profile.js";

/** Seatbelt's `localhost` does not match the IPv4-mapped addresses that Java would use. */
const JAVA_OPTIONS = ["-Djava.net.preferIPv4Stack=true"];
const NO_OWN_SERVERS =
  "Commands cannot start servers on loopback: on this Mac the sandbox cannot tell theirs from the machine's own. commands.allow_loopback opens both.";
const NESTED = "Sandboxes do not nest, so start the server outside any other.";

interface Mac {
  sandboxExec: string;
  developer: string | undefined;
  /** With it, loopback is open apart from the ports that are listening when a command starts. Without it, closed. */
  listPorts: ListPorts | undefined;
}

/** Takes the most permissive way to handle loopback under which this machine is seen to keep every promise. */
export async function openSeatbelt(programs = MAC_PROGRAMS): Promise<Outcome<{ confinement: Confinement }>> {
  const { sandboxExec } = programs;
  if (!isProgram(sandboxExec)) return failure("unavailable", `It needs macOS and its ${sandboxExec}.`);
  const developer = await developerFolder(programs);
  let fault = "";
  for (const listPorts of [...portListers(programs), undefined]) {
    const confinement = createSeatbelt({ sandboxExec, developer, listPorts });
    const tried = await tryPromises(confinement);
    if (!tried.ok) {
      fault = tried.message.includes("sandbox_apply") ? `${tried.message} ${NESTED}` : tried.message;
      continue;
    }
    const isServing = tried.promises.some(({ name, holds }) => name === "own_server" && holds);
    fault = describeBroken(tried.promises) ?? "";
    if (!fault && (isServing || !listPorts)) return { ok: true, confinement };
  }
  return failure("unavailable", fault);
}

async function reachOf({ network, ports }: Boundary, { listPorts }: Mac): Promise<Reach> {
  if (network === "open") return { kind: "network" };
  if (network === "loopback") return { kind: "loopback", closedPorts: [] };
  const listening = await listPorts?.();
  if (!listening) return { kind: "ports", ports };
  return { kind: "loopback", closedPorts: listening.filter((port) => !ports.includes(port)) };
}

/** Seatbelt refuses with EPERM, which a socket has no ordinary cause to give. */
function networkDenials(complaints: readonly string[], reach: Reach): Denial[] {
  if (reach.kind === "network") return [];
  return complaints.flatMap((line) => {
    const port = /(?:127\.0\.0\.1|0\.0\.0\.0|::1\]?|localhost):(\d+)/.exec(line)?.[1];
    if (/\b(?:listen|bind)\b.*(?:127\.0\.0\.1|0\.0\.0\.0|::)|\blisten tcp/i.test(line)) {
      return reach.kind === "ports" ? deny("loopback", "a local port") : [];
    }
    if (!/\b(?:connect|dial)\b.*:\d+/i.test(line)) return [];
    return port ? deny("port", port) : deny("network", "all other hosts");
  });
}

function createSeatbelt(mac: Mac): Confinement {
  return {
    name: "seatbelt",
    findWarnings: async () => (mac.listPorts ? [] : [NO_OWN_SERVERS]),
    mounts: false,
    async run(given, boundary) {
      const { folder: wrappers, PATH } = wrapMktemp(boundary.privateFolder, given.env.PATH);
      const access = accessOf({ ...boundary, readable: [boundary.readable, mac.developer ?? []].flat() });
      access.lent.push(wrappers);
      const reach = await reachOf(boundary, mac);
      const temporary = boundary.temporary.shownAt;
      // xcrun and zsh ignore TMPDIR. xcrun's cache says which program `git` starts, so the user's own stays closed.
      const env = { xcrun_db: join(temporary, "xcrun_db"), TMPPREFIX: join(temporary, "zsh"), ...given.env, PATH };
      const command = withOwnFolders({ ...given, env }, boundary, JAVA_OPTIONS);
      const refusals = listenForRefusals(access, command.cwd);
      const ended = await launch({
        ...command,
        argv: [mac.sandboxExec, ...seatbeltArguments(access, reach), ...command.argv],
        onOutput(text) {
          refusals.hear(text);
          command.onOutput(text);
        },
      });
      if (!ended.ok) return ended;
      if (ended.exitCode === 0) return { ...ended, denials: [] };
      return { ...ended, denials: [...networkDenials(refusals.complaints(), reach), ...refusals.denials()] };
    },
  };
}
