import type { PathOptions } from "../options.js";
import { originalOf } from "./copies.js";
import { foldPath, nameMatcher } from "./fold.js";
import { compileGlob, expandBraces } from "./glob.js";
import {
  DOTENV_VARIANTS,
  LOOKALIKES,
  PACKAGE_PARTS,
  SECRET_DATA_EXTENSIONS,
  SECRET_FILES,
  SECRET_FOLDERS,
  SECRETS_FOLDER,
  TEMPLATE_SUFFIXES,
} from "./names.js";
import { isSourceFile } from "./source-files.js";
import { globsBelow } from "./sub-root.js";

export interface SecretRules {
  matches(folded: string, isFile: boolean): boolean;
  isExtra(folded: string): boolean;
  globs: string[];
}

const TEMPLATES = DOTENV_VARIANTS.flatMap((variant) => TEMPLATE_SUFFIXES.map((suffix) => variant + suffix));
const isDotenvVariant = nameMatcher({ files: DOTENV_VARIANTS });
const isTemplate = nameMatcher({ files: [...TEMPLATES, ...LOOKALIKES] });
const isSecretFile = nameMatcher({ files: SECRET_FILES });
const isInSecretFolder = nameMatcher({ folders: SECRET_FOLDERS });
const isPackagePart = nameMatcher(PACKAGE_PARTS);
const isDataFile = nameMatcher({ files: SECRET_DATA_EXTENSIONS.map((extension) => `*.${extension}`) });

const hasSecretName = (folded: string): boolean =>
  (isDotenvVariant(folded) || (!isSourceFile(folded) && isSecretFile(folded))) && !isTemplate(folded);

/** `secrets/aws` may be a folder of source code or a file with a key, so it counts only when known to be a file. */
function isSecretData(folded: string, isFile: boolean): boolean {
  const at = `/${folded}`.indexOf(`/${SECRETS_FOLDER}/`);
  if (at < 0) return false;
  const inside = folded.slice(at + SECRETS_FOLDER.length + 1);
  if (isPackagePart(inside) || isSourceFile(inside)) return false;
  return isFile || isDataFile(inside) || /(?:password|passwd|[_.-](?:key|token|secret|pass|url))$/.test(inside);
}

const anyDepth = (name: string) => `**/${name}`;
const withContents = (glob: string) => (glob.endsWith("/**") ? [glob] : [glob, `${glob}/**`]);

const BUILT_IN_GLOBS = [
  ...DOTENV_VARIANTS,
  ...SECRET_FILES,
  ...SECRET_FOLDERS.flatMap(withContents),
  ...SECRET_DATA_EXTENSIONS.map((extension) => `${SECRETS_FOLDER}/**/*.${extension}`),
].map(anyDepth);

export function compileSecrets(options: Partial<PathOptions>, base: string): SecretRules {
  const extra = globsBelow(operatorGlobs(options.extra_secret_paths), base);
  const exceptions = globsBelow(operatorGlobs(options.secret_path_exceptions), base);
  const isExtra = matcher(extra);
  const isException = matcher(exceptions);
  const builtIn = !options.allow_secret_paths;
  const above = base === "" ? "" : `${foldPath(base)}/`;
  const isBuiltIn = (folded: string, isFile: boolean) =>
    isInSecretFolder(folded) || hasSecretName(folded) || isSecretData(above + folded, isFile);
  const isListed = (folded: string, isFile: boolean) => (builtIn && isBuiltIn(folded, isFile)) || isExtra(folded);
  return {
    matches(folded, isFile) {
      const original = originalOf(folded);
      const isCopy = original !== folded && isListed(original, isFile) && !isException(original);
      return (isCopy || isListed(folded, isFile)) && !isException(folded);
    },
    isExtra: (folded) =>
      [folded, originalOf(folded)].some((each) => isExtra(each) && !isException(each)) && !isException(folded),
    globs: [...(builtIn ? BUILT_IN_GLOBS : []), ...extra],
  };
}

/** As in an ignore file: a bare name matches at any depth, and a folder covers what it holds. */
function operatorGlobs(patterns: readonly string[] = []): string[] {
  return patterns
    .flatMap((pattern) => expandBraces(pattern.trim().replaceAll("\\", "/").toLowerCase()))
    .map((glob) => glob.replace(/\/$/, ""))
    .map((glob) => (glob.includes("/") ? glob.replace(/^\.\//, "") : anyDepth(glob)))
    .flatMap(withContents);
}

function matcher(globs: readonly string[]): (folded: string) => boolean {
  const tests = globs.map((glob) => compileGlob(glob.normalize("NFKC")));
  if (tests.length === 0) return () => false;
  return (folded) => {
    const names = folded.split("/");
    return tests.some((test) => test(names));
  };
}
