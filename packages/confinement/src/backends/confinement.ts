import type { Outcome } from "@understudy/base";
import type { Command, Ending } from "../process/command.js";
import type { Boundary } from "./boundary.js";
import type { Denial } from "./denial.js";

export type ConfinementName = "bubblewrap" | "landlock" | "seatbelt" | "none";

export interface ConfinedEnding extends Ending {
  /** Those that the back end saw itself. */
  denials: Denial[];
  /** An overlay as the command left it. The caller releases it. */
  merged?: MergedView;
}

export interface MergedView {
  folder: string;
  release(): void;
}

export interface Confinement {
  name: ConfinementName;
  findWarnings(): Promise<string[]>;
  /** Whether it can show a folder at another path, and so a layer at the project's own. */
  mounts: boolean;
  /** Settles once nothing that the command started is left. A view that cannot be shown is `launch_failed`. */
  run(command: Command, boundary: Boundary): Promise<Outcome<ConfinedEnding>>;
}
