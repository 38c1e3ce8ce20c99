import { type Git, inheritedBy, NO_FILE_MONITOR } from "@understudy/base";
import { simpleGit } from "simple-git";

/** Undefined outside a repository. */
export async function query(git: Git, args: string[]): Promise<string | undefined> {
  try {
    const client = simpleGit({
      baseDir: git.cwd,
      binary: git.program,
      config: [NO_FILE_MONITOR],
      strict: true,
      allowConfig: ["core.fsmonitor"],
      allowEnvironment: ["HOME", "XDG_CONFIG_HOME"],
      // The program is an absolute path that we found, and may have spaces.
      unsafe: { allowUnsafeCustomBinary: true },
    });
    return await client.env(inheritedBy(git.env)).raw(args);
  } catch {
    return undefined;
  }
}
