import { existsSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ancestorsOf, type Environment, ifReachable, isWithin, outermost, realPathOf, statOf } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";
import type { Boundary } from "../backends/boundary.js";
import type { LayerCommand } from "../layer/layer.js";
import { describeProject, nameOf } from "../project/project.js";
import { createSurveyor, type Survey } from "../project/survey.js";
import type { FindTracked } from "../project/tracked.js";
import { runtimeAround } from "../toolchain/installation.js";
import { linkedPackagesOf } from "../toolchain/node-modules.js";
import { editableProjectsOf, interpreterFoldersOf } from "../toolchain/python.js";

const PROGRAM_BY_PATH = /(?<![\w.~/-])(~?\/[^\s"'`;|&<>()$:=]+\/bin)\/[\w.+-]+/g;

/** What the project's installed packages, and a command's interpreter, need from outside the project. */
export interface Neighbours extends Pick<Boundary, "readable" | "downloads" | "hidden"> {
  /** Every `node_modules` that the project uses. */
  modules: string[];
}

interface NeighboursSpec {
  top: string;
  home: string;
  env: Environment;
  paths: PathPolicy;
  findTracked: FindTracked;
}

/**
 * Believes only what the user installed: nothing that lands can be in those folders, and a repository that brings
 * its own along opens nothing by it. Other projects are opened without their secrets and version-control data.
 */
export function createNeighbourFinder({ top, home, env, paths, findTracked }: NeighboursSpec) {
  const runtimes = new Set<string>();
  const outerModules = new Set<string>();
  const modules: string[] = [];
  const siblings = new Map<string, () => Promise<Survey>>();
  const seen = new Set<string>();
  const isNew = (key: string) => !seen.has(key) && seen.add(key);
  const isApart = (path: string) => !isWithin(path, top) && !isWithin(top, path) && !isWithin(home, path);
  const spellings = (path: string) => {
    const both = [path, realPathOf(path) ?? ""];
    return both[1] && both.every(isApart) ? both : [];
  };

  function addRuntime(folder: string): void {
    if (isNew(`runtime ${folder}`)) for (const part of runtimeAround(folder).flatMap(spellings)) runtimes.add(part);
  }

  function addSibling(folder: string): void {
    for (const path of spellings(folder)) {
      if (!siblings.has(path)) siblings.set(path, createSurveyor(describeProject(path, path, paths)));
    }
  }

  function addPython(environment: string): void {
    if (!isNew(`python ${environment}`)) return;
    for (const folder of [join(environment, "bin"), ...interpreterFoldersOf(environment)]) addRuntime(folder);
    for (const project of editableProjectsOf(environment)) addSibling(project);
  }

  function addModules(folder: string): void {
    if (!isNew(`modules ${folder}`) || basename(realPathOf(folder) ?? "") !== "node_modules") return;
    modules.push(folder);
    for (const path of spellings(folder)) outerModules.add(path);
    for (const linked of linkedPackagesOf(folder, top)) addSibling(linked);
  }

  async function addInstalled(survey: Survey): Promise<void> {
    const environments = [...survey.listings].flatMap(([folder, { hasVirtualEnvironment }]) =>
      hasVirtualEnvironment ? folder : [],
    );
    const packages = survey.findings.flatMap(({ kind, path }) => (kind === "packages" ? path : []));
    for (const path of [...environments, ...packages].filter((each) => isNew(`installed ${each}`))) {
      const given = join(top, path);
      const folder = resolve(dirname(given), ifReachable(() => readlinkSync(given)) ?? given);
      const isPython = existsSync(join(folder, "pyvenv.cfg"));
      if (!isPython && nameOf(path) !== "node_modules") continue;
      const leadsOut =
        !isWithin(folder, top) || (isPython ? editableProjectsOf(folder) : linkedPackagesOf(folder, top)).some(isApart);
      if (folder !== given && isWithin(folder, top)) continue;
      if (leadsOut && (await findTracked([path], survey)).size > 0) continue;
      if (isPython) addPython(folder);
      else if (leadsOut) addModules(folder);
      else modules.push(folder);
    }
  }

  for (const folder of ancestorsOf(top))
    if (statOf(join(folder, "node_modules"))) addModules(join(folder, "node_modules"));
  for (const environment of [env.VIRTUAL_ENV, env.CONDA_PREFIX, join(home, ".local")]) {
    if (environment && !isWithin(environment, top)) addPython(environment);
  }

  return async (survey: Survey, { argv, isCheck }: Pick<LayerCommand, "argv" | "isCheck">): Promise<Neighbours> => {
    await addInstalled(survey);
    const named = [...argv.join(" ").matchAll(PROGRAM_BY_PATH)].map((match) => match[1]?.replace(/^~/, () => home));
    for (const folder of [dirname(argv[0] ?? ""), ...named]) {
      if (!folder?.startsWith("/") || isWithin(folder, top)) continue;
      // Only the host may name an environment whose editable installs open other projects.
      if (isCheck && basename(folder) === "bin") addPython(dirname(resolve(folder)));
      else for (const each of [folder, ...interpreterFoldersOf(dirname(folder))]) addRuntime(resolve(each));
    }
    const hidden: Neighbours["hidden"] = [];
    const outer = outermost([...siblings.keys()]);
    for (const folder of outer) {
      for (const { kind, path, isFolder, isLink } of (await siblings.get(folder)?.())?.findings ?? []) {
        if (kind !== "packages" && !isLink) hidden.push({ path: join(folder, path), isFolder });
      }
    }
    return { readable: [...runtimes, ...outer], downloads: [...outerModules], hidden, modules };
  };
}
