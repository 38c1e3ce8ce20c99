import { Transform } from "node:stream";

export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
const EDGE_BYTES = 256;
const TOOL_CALL = /"method"\s*:\s*"tools\\?\/call"/;
const NEWLINE = 0x0a;

type RequestId = string | number;

/** Clients put the id before the parameters or after them, so one of the message's two ends holds it. */
function findId(head: Buffer, tail: Buffer): RequestId | undefined {
  const found =
    /^\s*\{[^{]*"id"\s*:\s*(\d+|"[\w-]*")/.exec(head.toString()) ??
    /"id"\s*:\s*(\d+|"[\w-]*")[^{}]*\}\s*$/.exec(tail.toString());
  return found?.[1] === undefined ? undefined : JSON.parse(found[1]);
}

/** Drops each line over the limit without holding it. The SDK would close the connection, and so end every job. */
export function limitMessages(onTooLarge: (id: RequestId | undefined, isToolCall: boolean) => void): Transform {
  let parts: Buffer[] = [];
  let size = 0;
  let head: Buffer | undefined;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        parts.push(chunk.subarray(start, end));
        size += end - start;
        start = end;
        if (size > MAX_MESSAGE_BYTES) {
          head ??= Buffer.concat(parts, EDGE_BYTES);
          parts = [Buffer.concat(parts.slice(-2)).subarray(-EDGE_BYTES)];
        }
        if (chunk[end - 1] !== NEWLINE) break;
        if (head) onTooLarge(findId(head, Buffer.concat(parts)), TOOL_CALL.test(`${head}${Buffer.concat(parts)}`));
        else this.push(Buffer.concat(parts));
        [parts, size, head] = [[], 0, undefined];
      }
      done();
    },
  });
}
