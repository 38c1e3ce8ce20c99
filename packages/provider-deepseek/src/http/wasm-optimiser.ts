import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { setFlagsFromString } from "node:v8";

const BEFORE_CONNECT = "undici:client:beforeConnect";

/**
 * Stops V8 from recompiling undici's WebAssembly HTTP parser, which takes tens of megabytes and gains nothing at an
 * API's pace. It affects all WebAssembly in the process, so it is for a program to call, before its first request.
 */
export function skipWasmOptimiser(): void {
  // Node's own modules load more slowly once a flag has changed, so it is set at the last moment.
  const setFlag = () => {
    unsubscribe(BEFORE_CONNECT, setFlag);
    // `--liftoff-only` implies these, but on Node 24 only when it is given on the command line.
    setFlagsFromString("--no-wasm-tier-up");
    setFlagsFromString("--no-wasm-dynamic-tiering");
  };
  subscribe(BEFORE_CONNECT, setFlag);
}
