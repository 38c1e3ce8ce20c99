import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

export const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;
/** The MCP SDK is itself a bundle, and marks the code that it took from other packages like this. */
const INLINED = /^\/\/#region \S*node_modules\/\.pnpm\/((?:@[^/+]+\+)?[^/@]+)@([^/_]+)/gm;

interface Bundled {
  folder: string;
  /** Set when the bundled copy is not the one in `folder`. */
  version?: string;
}

function inlinedIn(file: string): Bundled[] {
  return [...readFileSync(file, "utf8").matchAll(INLINED)].map(([, stored = "", version]) => {
    const name = stored.replace("+", "/");
    const candidates = createRequire(file).resolve.paths(name) ?? [];
    const folder = candidates.map((parent) => join(parent, name)).find((path) => existsSync(path));
    if (!folder)
      throw new Error(`${file} holds code from ${name}. Install ${name}, so that its licence can be shipped.`);
    return { folder, version };
  });
}

function noticeFor({ folder, version }: Bundled): [title: string, text: string] {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((name) => LEGAL_FILE.test(name));
  if (files.length === 0) throw new Error(`${manifest.name} is bundled, but has no licence file to ship.`);
  const texts = files.sort().map((name) => readFileSync(join(folder, name), "utf8").trim());
  return [`${manifest.name} ${version ?? manifest.version} (${manifest.license ?? "see below"})`, texts.join("\n\n")];
}

/** The licence of each package that any of a bundle's `inputs` comes from. */
export function thirdPartyNotices(inputs: readonly string[]): string {
  const bundled = inputs.flatMap((input) => {
    const folder = PACKAGE_FOLDER.exec(input)?.[0];
    return folder ? [{ folder }, ...inlinedIn(resolve(input))] : [];
  });
  const distinct = new Map(bundled.map((entry) => [JSON.stringify(entry), entry]));
  const notices = new Map([...distinct.values()].map(noticeFor));
  const sections = [...notices.keys()].sort().map((title) => `${title}\n\n${notices.get(title)}\n`);
  return ["The files in this folder hold code from the packages below.\n", ...sections].join(`\n${"=".repeat(80)}\n`);
}
