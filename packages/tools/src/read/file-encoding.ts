import { isAscii, isUtf8 } from "node:buffer";
import { type Encoding, loadEncoding } from "../text/encoding.js";
import type { Files } from "../workspace/files.js";
import type { Snapshot } from "../workspace/snapshot.js";

/** The encoding that the model has named for this file, unless someone has since replaced it with UTF-8. */
export async function namedEncoding({ memory }: Files, path: string, file: Snapshot): Promise<Encoding | undefined> {
  const named = memory.encodings.get(path);
  if (!named || (named.version !== file.version && file.bytes && isUtf8(file.bytes))) return undefined;
  const loaded = await loadEncoding(named.name);
  return loaded.ok ? loaded.encoding : undefined;
}

/** Text in another encoding is hardly ever valid UTF-8 by chance, unless it is all ASCII. */
export const readsAsUtf8 = (bytes: Buffer | undefined): boolean =>
  bytes !== undefined && !isAscii(bytes) && isUtf8(bytes);
