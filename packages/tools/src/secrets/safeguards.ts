import type { Files } from "../workspace/files.js";
import { openRepository } from "../workspace/repository.js";
import { watchSecretFiles } from "./learn.js";

/**
 * Completes the given rules with what only the folder itself can say: where its hooks are, and what its secret files
 * hold. The given redactor learns those values too.
 */
export async function safeguardsOf(
  root: string,
  given: Pick<Files, "paths" | "redactor" | "env">,
): Promise<Pick<Files, "paths" | "redactor" | "secretFiles" | "repository">> {
  const repository = openRepository(root, given.env);
  const secretFiles = watchSecretFiles(root, given.paths, given.redactor);
  const [hooks] = await Promise.all([repository?.hooksFolder(), secretFiles.catchUp()]);
  const paths = hooks === undefined ? given.paths : given.paths.withHooksIn(hooks);
  return { paths, redactor: given.redactor.labelled(), secretFiles, repository };
}
