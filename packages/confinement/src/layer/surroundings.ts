import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Environment } from "@understudy/base";
import { ifReachable, isWithin, outermost, realPathOf, statOf, textOf } from "@understudy/base";
import type { PathPolicy, Redactor } from "@understudy/policy";
import type { Boundary, Entry, Origin } from "../backends/confinement.js";
import type { CommandOptions } from "../options.js";
import { followLinks, hardLinksTo } from "../project/aliases.js";
import { cleanGitSettings } from "../project/git-settings.js";
import { borrowedObjects, findProjectTop, gitFoldersOf } from "../project/repository.js";
import { createScratch, type Scratch } from "./scratch.js";
import { createSurvey, type Finding } from "../project/survey.js";
import { systemSettings } from "../toolchain/system.js";
import { findToolchain } from "../toolchain/toolchain.js";

export interface SiteSpec {
  root: string;
  paths: PathPolicy;
  redactor: Redactor;
  options: CommandOptions;
  env: Environment;
  /** Given when the root is to be shown at the path of its original. */
  origin?: Origin;
  /** A copy that is not shown at its origin has no project around it, wherever it lies. */
  isCopy: boolean;
}

/** What holds for all the commands of one workspace. */
export interface Site {
  scratch: Scratch;
  /** The root, or the project around it, as commands see it. */
  top: string;
  /** Where the tools under the real home folder are. */
  variables: Record<string, string>;
  survey(): Promise<Finding[]>;
  boundary(findings: readonly Finding[]): Boundary;
}

export function openSite({ root, paths, redactor, options, env, origin, isCopy }: SiteSpec): Site {
  const givenHome = env.HOME || env.USERPROFILE || homedir();
  const home = realPathOf(givenHome) ?? givenHome;
  const shownRoot = origin?.root ?? root;
  const top = isCopy && !origin ? root : findProjectTop(shownRoot, home);
  const git = gitFoldersOf(top);
  const gitFolders = git ? [git.own, git.common] : [];
  const toolchain = findToolchain(env, home, [top, root]);
  const granted = (list: readonly string[]) =>
    list
      .map((path) => resolve(path.startsWith("~/") ? join(home, path.slice(2)) : path))
      .flatMap((path) => (existsSync(path) ? [path, realPathOf(path) ?? path] : []));
  const readable = outermost([
    ...toolchain.readable,
    ...systemSettings(options.allow_network).filter((path) => existsSync(path)),
    ...(top === shownRoot ? [] : [top]),
    ...granted(options.readable_paths),
  ]);
  const writable = outermost(granted(options.writable_paths));
  const gitData = outermost([...gitFolders, ...(git ? borrowedObjects(git) : [])]);

  const scratch = createScratch();
  for (const { name, target } of toolchain.links) {
    const link = join(scratch.home, name);
    mkdirSync(dirname(link), { recursive: true });
    ifReachable(() => symlinkSync(target, link, "junction"));
  }
  // Git's own check is against running a stranger's hooks unconfined, and the user's exceptions to it are hidden.
  writeFileSync(join(scratch.home, ".gitconfig"), "[safe]\n\tdirectory = *\n");

  const surveyRoot = createSurvey(root, origin ? root : top, paths);
  const surveyAround = origin && top !== shownRoot ? createSurvey(shownRoot, top, paths) : undefined;

  // A socket that an earlier command left behind is dead, and the next one must be able to replace it.
  const openedAt = Date.now();
  const mayBeServed = ({ path }: Finding) =>
    (statOf(path)?.ctimeMs ?? 0) < openedAt || (textOf("/proc/net/unix")?.includes(`${basename(path)}\n`) ?? true);

  function boundary(findings: readonly Finding[]): Boundary {
    const ofKind = (...kinds: Finding["kind"][]) => findings.filter(({ kind }) => kinds.includes(kind));
    const searched = origin ? root : top;
    const secrets = [...ofKind("secret"), ...ofKind("socket").filter(mayBeServed)].flatMap((finding) =>
      followLinks([finding], isWithin(finding.path, root) ? searched : top, root),
    );
    const hidden = withoutNested([...secrets, ...hardLinksTo(secrets, searched, paths)]);
    const guarded = followLinks(ofKind("protected"), root, root).map(({ path }) => path);
    const repositories = ofKind("protected")
      .map(({ path }) => path)
      .filter((path) => [".git", ".hg"].includes(basename(path)));
    const isWritable = (path: string) => [root, ...writable].some((folder) => isWithin(path, folder));
    const readOnly = outermost([...guarded, ...gitData, scratch.private].filter(isWritable));
    const isInUse = (path: string) =>
      isWithin(path, root) ? !readOnly.some((folder) => isWithin(path, folder)) : isWithin(shownRoot, dirname(path));
    const packages = ofKind("packages").map(({ path }) => path);
    return {
      root,
      scratch,
      readable: [...readable, ...gitData.filter((path) => !isWithin(path, root))],
      writable,
      packages: [...toolchain.caches, ...packages.filter(isInUse)],
      readOnly,
      hidden,
      gitFolder: git?.common,
      // A settings file that is a link must not bring in what it leads to.
      cleanCopies: cleanGitSettings([...gitFolders, ...repositories], redactor, scratch.private).filter(({ path }) =>
        [top, root, ...gitData].some((folder) => isWithin(path, folder)),
      ),
      reservedNames: [...paths.vcsFolders, ...paths.protectedNames].filter(
        (name) => !paths.unlockedPaths.some((path) => `/${path.toLowerCase()}/`.includes(`/${name}/`)),
      ),
      network: options.allow_network ? "open" : options.allow_loopback ? "loopback" : "closed",
      origin,
    };
  }

  return {
    scratch,
    top,
    variables: toolchain.variables,
    boundary,
    async survey() {
      const around = (await surveyAround?.()) ?? [];
      return [...(await surveyRoot()), ...around.filter(({ path }) => !isWithin(path, shownRoot))];
    },
  };
}

function withoutNested(entries: readonly Entry[]): Entry[] {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  return outermost([...byPath.keys()]).flatMap((path) => byPath.get(path) ?? []);
}
