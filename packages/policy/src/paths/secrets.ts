import type { PathOptions } from "../options.js";
import { nameMatcher } from "./fold.js";
import { compileGlob, expandBraces } from "./glob.js";
import { DOTENV_TEMPLATES, DOTENV_VARIANTS, SECRET_FILES, SECRET_FOLDERS, TEMPLATE_SUFFIXES } from "./names.js";
import { globsBelow } from "./sub-root.js";

export interface SecretRules {
  matches(folded: string): boolean;
  globs: string[];
}

const TEMPLATES = DOTENV_VARIANTS.flatMap((variant) => TEMPLATE_SUFFIXES.map((suffix) => variant + suffix));
const isDotenvVariant = nameMatcher({ files: DOTENV_VARIANTS });
const isTemplate = nameMatcher({ files: [...TEMPLATES, ...DOTENV_TEMPLATES] });
const isSecretFile = nameMatcher({ files: SECRET_FILES });
const isInSecretFolder = nameMatcher({ folders: SECRET_FOLDERS });

const anyDepth = (name: string) => `**/${name}`;
const withContents = (glob: string) => (glob.endsWith("/**") ? [glob] : [glob, `${glob}/**`]);

export function compileSecrets(options: Partial<PathOptions>, base: string): SecretRules {
  const extra = globsBelow(operatorGlobs(options.extra_secret_paths), base);
  const exceptions = globsBelow(operatorGlobs(options.secret_path_exceptions), base);
  const isExtra = matcher(extra);
  const isException = matcher(exceptions);
  const builtIn = !options.allow_secret_paths;
  const isBuiltIn = (folded: string) =>
    isInSecretFolder(folded) || ((isSecretFile(folded) || isDotenvVariant(folded)) && !isTemplate(folded));
  const builtInGlobs = [...DOTENV_VARIANTS, ...SECRET_FILES, ...SECRET_FOLDERS.flatMap(withContents)].map(anyDepth);
  return {
    matches: (folded) => ((builtIn && isBuiltIn(folded)) || isExtra(folded)) && !isException(folded),
    globs: [...(builtIn ? builtInGlobs : []), ...extra],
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
