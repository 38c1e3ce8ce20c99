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

function checksumOf(code: Buffer, sourceChecksum: number): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(code, sourceChecksum));
  return checksum;
}

function storedCode(cacheFile: string, sourceChecksum: number): Buffer | undefined {
  const stored = ifReachable(() => (isOwn(cacheFile) ? readFileSync(cacheFile) : undefined));
  const code = stored?.subarray(CHECKSUM_BYTES);
  return code && stored?.subarray(0, CHECKSUM_BYTES).equals(checksumOf(code, sourceChecksum)) ? code : undefined;
}

/** A function of its own, so that the listener keeps neither the source's bytes nor the stored code in memory. */
function saveAtExit(script: Script, cacheFile: string, sourceChecksum: number, usedBytes: number): void {
  process.once("exit", () => {
    if (usedBytes > 0 && process.uptime() < LONG_RUN_SECONDS) return;
    ifReachable(() => {
      mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
      const fresh = script.createCachedData();
      // V8 drops code that has lain idle, so a later run may know less.
      if (fresh.length > usedBytes) replaceFile(cacheFile, Buffer.concat([checksumOf(fresh, sourceChecksum), fresh]));
    });
  });
}

/**
 * Compiles an ASCII script with the code that earlier runs left in `cacheFile`, and saves that as the process exits. Node's
 * own compile cache is saved before a module runs, so it lacks every function's body, which is most of the work.
 */
export function compileCached(filename: string, cacheFile: string | undefined): Script {
  const bytes = readFileSync(filename);
  const source = bytes.toString("latin1");
  if (!cacheFile) return new Script(source, { filename });
  // V8 compares only the source's length, and may crash on damaged data.
  const sourceChecksum = crc32(bytes);
  const cachedData = storedCode(cacheFile, sourceChecksum);
  const script = new Script(source, { filename, cachedData });
  saveAtExit(script, cacheFile, sourceChecksum, cachedData && !script.cachedDataRejected ? cachedData.length : 0);
  return script;
}
