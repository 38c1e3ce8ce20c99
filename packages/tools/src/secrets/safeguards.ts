import { projectTopOf } from "@understudy/confinement";
import type { Files, SecretFiles } from "../workspace/files.js";
import { openRepository } from "../workspace/repository.js";
import { type RuledFolder, watchSecretFiles } from "./learn.js";

type Given = Pick<Files, "paths" | "redactor" | "env"> & { enclosing?: RuledFolder | undefined };

/** Commands read the whole project around a package, so its other packages' secrets can turn up in any output. */
export function watchProjectSecrets(root: string, { paths, enclosing, redactor, env }: Given): SecretFiles {
  const top = { root: projectTopOf(root, env), paths: paths.unscoped() };
  const folders = [{ root, paths }, ...(enclosing ? [enclosing] : []), top];
  const isFirst = ({ root }: RuledFolder, at: number) => folders.findIndex((other) => other.root === root) === at;
  return watchSecretFiles(folders.filter(isFirst), redactor);
}

/**
 * Completes the given rules with what only the folder itself can say: where its hooks are, and what its secret files
 * hold. The given redactor learns those values too.
 */
export async function safeguardsOf(
  root: string,
  given: Given,
): Promise<Pick<Files, "paths" | "redactor" | "secretFiles" | "repository">> {
  const repository = openRepository(root, given.env);
  const secretFiles = watchProjectSecrets(root, given);
  // The first search needs to know what is ignored. Git finds that while the walk for secrets runs here.
  const [hooks] = await Promise.all([repository?.hooksFolder(), repository?.ignored("tracked"), secretFiles.catchUp()]);
  const paths = hooks === undefined ? given.paths : given.paths.withHooksIn(hooks);
  return { paths, redactor: given.redactor.labelled(), secretFiles, repository };
}
