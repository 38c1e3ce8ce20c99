import module from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

/** From Node 22, later imports reuse their compiled form. Node's own default is a folder that all users share. */
export function useCompileCache(): void {
  const { enableCompileCache }: typeof module & { enableCompileCache?(folder: string): unknown } = module;
  enableCompileCache?.(join(homedir(), ".cache", "understudy"));
}
