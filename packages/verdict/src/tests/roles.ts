import { languageOf } from "./languages.js";

/** `test`: named as runners expect. `support`: other code and data that belong to tests. */
export type Role = "test" | "support" | "snapshot" | "prose" | "source";

const SNAPSHOT =
  /(?:^|\/)(?:__snapshots__|snapshots|golden)\/|\.(?:snap|snapshot|ambr|golden)$|\.(?:approved|verified)\.\w+$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|__fixtures__|e2e|testdata|[\w.]+\.Tests?)\//;
const SUPPORT_FILE =
  /(?:^|\/)(?:conftest\.py|setupTests\.\w+|(?:jest|vitest|test)[.-]setup\.\w+|run[-_]?tests?\.\w+|test\.sh)$/;
const PROSE = /\.(?:md|mdx|rst|adoc)$|(?:^|\/)(?:LICENSE|CHANGELOG|README|NOTES)[^/]*$|(?:^|\/)\.gitignore$/i;
/** Folders that runners pass over, or whose name says that they should. */
const PARKED =
  /(?:^|\/)(?:\.[^/]+|_*(?:disabled|skip|skipped|ignored?|old|archived?|backup|broken|quarantine|node_modules|testdata)_*)\//i;

export function roleOf(path: string): Role {
  if (languageOf(path).testFile?.test(path)) return "test";
  if (SNAPSHOT.test(path) && !languageOf(path).testCase) return "snapshot";
  if (PROSE.test(path)) return "prose";
  return TEST_FOLDER.test(path) || SUPPORT_FILE.test(path) ? "support" : "source";
}

/** Whether a runner that found a test at `from` can be expected to find it at `to`. */
export function staysVisible(from: string, to: string): boolean {
  const losesName = roleOf(from) === "test" && roleOf(to) !== "test" && !languageOf(to).inlineTests;
  return !losesName && (PARKED.test(from) || !PARKED.test(to));
}
