import { close, constants, openSync } from "node:fs";
import { ifReachable } from "@understudy/base";
import type { OverlayView } from "../boundary.js";
import type { MergedView } from "../confinement.js";

/**
 * Keeps the sandbox's overlay mounted after its last process, by holding it open. Only the merged view tells whether a
 * folder was removed and made again. And since unmounting flushes the disk, the command need not wait for that.
 */
export function holdMergedView(view: OverlayView, top: string) {
  let held: MergedView | undefined;
  let learn: (pid: string) => void;
  const sandboxPid = new Promise<string>((resolve) => {
    learn = resolve;
  });
  return {
    /** Takes bubblewrap's status lines. */
    hear(line: string): undefined {
      const pid = /"child-pid": *(\d+)/.exec(line)?.[1];
      if (pid) learn(pid);
    },
    /** To be called once the sandbox is built. Gives the fault, if any. */
    async take(): Promise<string | undefined> {
      const path = `/proc/${await sandboxPid}/root${top}`;
      const descriptor = ifReachable(() => openSync(path, constants.O_DIRECTORY));
      if (descriptor === undefined) return "the overlay cannot be reached through /proc";
      held = { folder: `/proc/self/fd/${descriptor}`, release: () => close(descriptor, () => {}) };
      return view.trial?.(held.folder);
    },
    held: () => held,
  };
}
