import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ifReachable, isOwnerAlive, markAsOwned, namesIn } from "@understudy/base";

/** Holds one file for each claim on the folder around it. Its own time is that of the last use. */
export const CLAIMS = "claims";

export interface Claim {
  release(): void;
}

/** A name with a dot is an owner's socket, or a claim that is still being written. */
const livingClaims = (folder: string): string[] =>
  namesIn(join(folder, CLAIMS)).filter((name) => !name.includes(".") && isOwnerAlive(join(folder, CLAIMS, name)));

export const isClaimed = (folder: string): boolean => livingClaims(folder).length > 0;

/** Makes the folder if need be, and keeps the sweeper from it while this process lives. Others may share it. */
export function shareFolder(folder: string): Claim {
  const claims = join(folder, CLAIMS);
  const file = join(claims, randomUUID());
  mkdirSync(claims, { recursive: true, mode: 0o700 });
  const owned = markAsOwned(file);
  return {
    release() {
      owned.release();
      rmSync(file, { force: true });
      ifReachable(() => utimesSync(claims, new Date(), new Date()));
    },
  };
}

/** As `shareFolder`, but undefined if anyone else holds it. Of two that ask at once, both may be refused. */
export function claimFolder(folder: string): Claim | undefined {
  if (isClaimed(folder)) return undefined;
  const claim = shareFolder(folder);
  if (livingClaims(folder).length === 1) return claim;
  claim.release();
  return undefined;
}
