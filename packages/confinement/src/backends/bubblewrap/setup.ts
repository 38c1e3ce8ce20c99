import { closeSync, openSync } from "node:fs";
import { ifReachable, isWithin, statOf } from "@understudy/base";
import { FIRST_INPUT_FD } from "../../process/launch.js";
import type { Mount } from "./mounts.js";

const MAX_COPIED_BYTES = 1_000_000;

export interface Setup {
  args: string[];
  inputs: (number | "ignore")[];
  close(): void;
}

/**
 * The arguments and descriptors that make the mounts. Small files of /etc are copied in, since a mount costs several
 * times as much, and /dev/null takes the place of each `inherited` descriptor.
 */
export function prepareSetup(mounts: readonly Mount[], inherited: readonly number[]): Setup {
  const inputs: number[] = [];
  const args = mounts.flatMap((mount) => {
    const { at } = mount;
    const stats = mount.args[0] === "--ro-bind-try" && at.startsWith("/etc/") ? statOf(at) : undefined;
    if (!stats?.isFile() || stats.size > MAX_COPIED_BYTES) return mount.args;
    // Under another mount, the copy would be written to the host.
    if (mounts.some((other) => other !== mount && isWithin(at, other.at))) return mount.args;
    const input = ifReachable(() => openSync(at, "r"));
    return input === undefined ? mount.args : ["--file", String(FIRST_INPUT_FD + inputs.push(input) - 1), at];
  });
  const nothing = openSync("/dev/null", "r");
  const length = Math.max(inputs.length, ...inherited.map((number) => number - FIRST_INPUT_FD + 1));
  return {
    args,
    inputs: Array.from(
      { length },
      (_, at) => inputs[at] ?? (inherited.includes(FIRST_INPUT_FD + at) ? nothing : "ignore"),
    ),
    close() {
      for (const input of [...inputs, nothing]) closeSync(input);
    },
  };
}
