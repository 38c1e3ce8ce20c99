export type StoreErrorCode =
  "RESULT_NOT_FOUND" | "RESULT_EXPIRED" | "RESULT_CORRUPT" | "INVALID_READ" | "STORE_QUOTA" | "STORE_BUSY" | "STORE_IO";

export type StoreFailure = { ok: false; code: StoreErrorCode; message: string };
export type StoreOutcome<Value = object> = ({ ok: true } & Value) | StoreFailure;

export function failure(code: StoreErrorCode, message: string): StoreFailure {
  return { ok: false, code, message };
}
