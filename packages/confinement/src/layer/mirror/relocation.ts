import { delimiter, dirname } from "node:path";
import type { Relocation } from "../storage.js";
import type { Move } from "./move.js";
import { findOutsideEditables } from "./python.js";
import { relocateScratch } from "./scratch.js";

export interface WatchedRelocation extends Relocation {
  /** Whether the command's own output named the original. */
  hasNamedOriginal(): boolean;
}

/** Enough to hold a path that two pieces of output share. */
const OVERLAP_CHARS = 4096;

/** For one command. */
export function createRelocation(move: Move): WatchedRelocation {
  const { to: mirror, from: top } = move;
  let hasNamedOriginal = false;
  const toMirror = move.text;
  return {
    toMirror,
    scratch(folder) {
      relocateScratch(folder, move);
      return () => relocateScratch(folder, move.reversed());
    },
    hasNamedOriginal: () => hasNamedOriginal,
    environment(env) {
      const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, toMirror(value)]));
      const sources = findOutsideEditables(env, top).map(toMirror);
      if (sources.length > 0) moved.PYTHONPATH = [moved.PYTHONPATH || [], sources].flat().join(delimiter);
      // A repository around the state folder is not the project's.
      return { GIT_CEILING_DIRECTORIES: dirname(mirror), ...moved };
    },
    output(receive) {
      const back = move.reversed();
      let held = "";
      let lastLine = "";
      function pass(text: string) {
        if (!text) return;
        const recent = lastLine + text;
        hasNamedOriginal ||= toMirror(recent) !== recent;
        lastLine = recent.slice(recent.lastIndexOf("\n") + 1).slice(-OVERLAP_CHARS);
        receive(back.everywhere(text));
      }
      return {
        write(text) {
          const all = held + text;
          const end = all.length - back.unfinished(all);
          held = all.slice(end);
          pass(all.slice(0, end));
        },
        end() {
          pass(held);
          held = "";
        },
      };
    },
  };
}
