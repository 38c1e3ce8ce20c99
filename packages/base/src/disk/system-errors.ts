import { getSystemErrorMap } from "node:util";
import { type Failure, failure } from "../outcome.js";

export const isSystemError = (error: unknown): error is Error & { code: string; errno: number } =>
  error instanceof Error && "syscall" in error && "errno" in error;

export const isMissing = (error: unknown): boolean =>
  isSystemError(error) && (error.code === "ENOENT" || error.code === "ENOTDIR");

/** Turns what the operating system refuses into a failure. Anything else is a bug, and is thrown on. */
export async function catchDiskErrors<Value>(
  action: string,
  work: () => Value | Promise<Value>,
): Promise<Value | Failure> {
  try {
    return await work();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    // The error's own message holds absolute paths and temporary names.
    const cause = getSystemErrorMap().get(error.errno)?.[1] ?? "system error";
    return failure("io_error", `${action} failed: ${cause} (${error.code}).`);
  }
}
