import type { Failure, Outcome } from "@understudy/base";

export type StoreErrorCode =
  "RESULT_NOT_FOUND" | "RESULT_EXPIRED" | "RESULT_CORRUPT" | "INVALID_READ" | "STORE_QUOTA" | "STORE_BUSY" | "STORE_IO";

export type StoreFailure = Failure<StoreErrorCode>;
export type StoreOutcome<Value = object> = Outcome<Value, StoreErrorCode>;
