import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { ancestorsOf, namesIn, textOf } from "@understudy/base";
import { libraryFoldersOf } from "./installation.js";
import { foldersBehind } from "./links.js";

const PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
/** As in `project/src/package`. */
const MAX_SOURCE_DEPTH = 3;

/** The folders through which a virtual environment's `python` leads to the real interpreter. */
export function interpreterFoldersOf(environment: string): string[] {
  const folders = [/^home\s*=\s*(.+)/m.exec(textOf(join(environment, "pyvenv.cfg")) ?? "")?.[1]?.trim() ?? []].flat();
  return [...new Set([...folders, ...foldersBehind(join(environment, "bin", "python"))])];
}

/** The projects that are installed in a Python environment as editable. */
export function editableProjectsOf(environment: string): string[] {
  const sources = libraryFoldersOf(environment).flatMap((library) => {
    const packages = join(library, "site-packages");
    return namesIn(packages).flatMap((name) => {
      const isFinder = /^_+editable_.*\.py$/.test(name);
      if (!isFinder && !/\.(?:pth|egg-link)$/.test(name)) return [];
      const text = textOf(join(packages, name)) ?? "";
      return isFinder ? [...text.matchAll(/'(\/[^']+)'/g)].flatMap((match) => match[1] ?? []) : text.split(/\r?\n/);
    });
  });
  const isProject = (folder: string) => PROJECT_FILES.some((name) => existsSync(join(folder, name)));
  const projectOf = (source: string) => [source, ...ancestorsOf(source).slice(0, MAX_SOURCE_DEPTH)].find(isProject);
  return [...new Set(sources.filter(isAbsolute).flatMap((source) => projectOf(resolve(source)) ?? []))];
}
