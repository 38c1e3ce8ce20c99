import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { ifReachable, replaceFile } from "@understudy/base";

const CHECKSUM_BYTES = 4;
/** A run this long has likely compiled more than a short one, and will not notice the time that saving takes. */
const LONG_RUN_SECONDS = 2;

/** In a shared home folder, such as /tmp, anyone could leave code to be run. */
const isOwn = (file: string) => !process.getuid || statSync(file).uid === process.getuid();

/**
 * Compiles an ASCII script with the code that earlier runs left in `cacheFile`, and saves that as the process exits. Node's
 * own compile cache is saved before a module runs, so it lacks every function's body, which is most of the work.
 */
export function compileCached(filename: string, cacheFile: string | undefined): Script {
  const source = readFileSync(filename);
  const compile = (cachedData?: Buffer) => new Script(source.toString("latin1"), { filename, cachedData });
  if (!cacheFile) return compile();
  // V8 compares only the source's length, and may crash on damaged data.
  const sourceChecksum = crc32(source);
  const checksumOf = (code: Buffer) => {
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32BE(crc32(code, sourceChecksum));
    return checksum;
  };
  const stored = ifReachable(() => (isOwn(cacheFile) ? readFileSync(cacheFile) : undefined));
  const code = stored?.subarray(CHECKSUM_BYTES);
  const cachedData = code && stored?.subarray(0, CHECKSUM_BYTES).equals(checksumOf(code)) ? code : undefined;
  const script = compile(cachedData);
  const usedBytes = cachedData && !script.cachedDataRejected ? cachedData.length : 0;

  process.once("exit", () => {
    if (usedBytes > 0 && process.uptime() < LONG_RUN_SECONDS) return;
    ifReachable(() => {
      mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
      const fresh = script.createCachedData();
      // V8 drops code that has lain idle, so a later run may know less.
      if (fresh.length > usedBytes) replaceFile(cacheFile, Buffer.concat([checksumOf(fresh), fresh]));
    });
  });
  return script;
}
