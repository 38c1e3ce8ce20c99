import { secretValuesIn } from "@understudy/policy";
import type { Project } from "../project/project.js";
import { createSurveyor, type Survey } from "../project/survey.js";
import { createTrackedFinder, type FindTracked } from "../project/tracked.js";
import { gitHomeFiles } from "../toolchain/git-config.js";
import type { JobFolders } from "./folders.js";
import { createNeighbourFinder } from "./neighbours.js";
import type { LayersSpec } from "./spec.js";
import { findSurroundings, realHomeOf, type Surroundings } from "./surroundings.js";

/** What all the commands of one job share. */
export interface Job {
  spec: LayersSpec;
  project: Project;
  folders: JobFolders;
  surroundings: Surroundings;
  /** The text of each file that a new home folder gets. */
  homeFiles: Promise<Record<string, string>>;
  survey(): Promise<Survey>;
  /** Takes the text of a secret file. */
  maskValuesOf(text: string): void;
  findTracked: FindTracked;
  findNeighbours: ReturnType<typeof createNeighbourFinder>;
}

export function startJob(spec: LayersSpec, project: Project, folders: JobFolders): Job {
  const { env, paths } = spec;
  const { top } = project;
  const home = realHomeOf(env);
  const findTracked = createTrackedFinder(top, env);
  const learned = new Set<string>();
  return {
    spec,
    project,
    folders,
    // First, so that git runs while the rest is found.
    homeFiles: spec.confinement.name === "none" ? Promise.resolve({}) : gitHomeFiles(top, home, env),
    surroundings: findSurroundings(spec, top),
    survey: createSurveyor(project),
    maskValuesOf(text) {
      if (!learned.has(text)) spec.redactor.learn(secretValuesIn(text));
      learned.add(text);
    },
    findTracked,
    findNeighbours: createNeighbourFinder({ top, home, env, paths, findTracked }),
  };
}
