import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { EVENTS_FD, launch } from "../../process/launch.js";
import { THROUGH_SHELL, withLoaderVariablesInside } from "../../process/loader-variables.js";
import { createMark } from "../../process/mark.js";
import type { Confinement } from "../confinement.js";
import { probe } from "../probe.js";
import { withHelpers } from "./helpers.js";
import { findKernelGuard, type KernelGuard } from "./kernel-guard.js";
import { landstripPolicy } from "./policy.js";
import { listenToTraps } from "./traps.js";

export async function openLandstrip(): Promise<Outcome<{ confinement: Confinement }>> {
  let program: string;
  try {
    program = (await import("@landstrip/landstrip")).binaryPath();
  } catch {
    const platform = `${process.platform}-${process.arch}`;
    return failure("unavailable", `Its binary for ${platform} is missing. Reinstall with optional dependencies.`);
  }
  const guard = findKernelGuard();
  if (!guard.ok) return guard;
  const confinement = createLandstrip(program, guard);
  const fault = await probe(confinement);
  if (!fault) return { ok: true, confinement };
  return failure("unavailable", `${fault} It needs Landlock on Linux, and cannot run inside another sandbox.`);
}

function createLandstrip(program: string, guard: KernelGuard): Confinement {
  return {
    name: "landstrip",
    warnings: [],
    mountsAtOrigin: false,
    async run(command, boundary) {
      const helpers = join(boundary.scratch.private, "helpers");
      const policy = join(boundary.scratch.private, "policy.json");
      writeFileSync(policy, JSON.stringify(landstripPolicy(boundary, helpers)));
      const mark = createMark();
      const traps = listenToTraps(mark, boundary.network !== "closed");
      const reporting = process.platform === "win32" ? [] : ["--trap-fd", EVENTS_FD];
      const helped = withLoaderVariablesInside(withHelpers(command, boundary, helpers));
      // Landstrip obeys a policy attached to the first program, and a command can attach one to a file of its own.
      const starter = process.platform === "win32" ? [] : THROUGH_SHELL;
      if (process.platform === "win32" && existsSync(`${helped.argv[0]}:landstrip.policy`)) {
        return failure("launch_failed", "The program carries a sandbox policy of its own. Report this.");
      }
      const ended = await launch({
        ...helped,
        env: { ...helped.env, ...guard.env },
        argv: [...guard.argv, program, "run", "-p", policy, ...reporting, "--", ...starter, ...helped.argv],
        mark,
        onOutput(text) {
          traps.hear(text);
          command.onOutput(text);
        },
        onEvent: traps.answer,
      });
      if (!ended.ok) return ended;
      const fault = ended.stopped ? undefined : traps.fault();
      if (fault) return failure("launch_failed", `The command did not start: ${fault}.`);
      // Globs are not enforced on Windows, and a deeper name can arrive inside a folder that is moved in.
      const sealed = process.platform === "win32" ? [] : boundary.reservedNames.filter((name) => !name.includes("/"));
      return { ...ended, denials: traps.denials(), sealed: sealed.map((name) => join(boundary.root, name)) };
    },
  };
}
