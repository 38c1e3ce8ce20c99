import { closeSync, openSync } from "node:fs";
import { ifReachable, isWithin, statOf } from "@understudy/base";
import { FIRST_INPUT_FD } from "../../process/launch.js";
import type { Mount } from "./mount.js";

const MAX_COPIED_BYTES = 1_000_000;

export interface Setup {
  args: string[];
  inputs: number[];
  close(): void;
}

/**
 * The arguments and descriptors that make the mounts. Small files of /etc are copied in, since a mount costs several
 * times as much.
 */
export function prepareSetup(mounts: readonly Mount[]): Setup {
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
  return {
    args,
    inputs,
    close() {
      for (const input of inputs) closeSync(input);
    },
  };
}
