import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SYSTEM_PROGRAMS = "/usr/bin";

/** Spells out the template that Apple's `mktemp` would make, but in TMPDIR. Any other use is passed on as it is. */
const WRAPPER = `#!/bin/sh
flags= prefix=
while getopts :dqut: option; do
  case $option in
    [dqu]) flags="$flags -$option" ;;
    t) prefix=$OPTARG ;;
    *) exec ${SYSTEM_PROGRAMS}/mktemp "$@" ;;
  esac
done
shift $((OPTIND - 1))
if [ -n "$prefix" ] || [ $# -eq 0 ]; then set -- "\${TMPDIR%/}/\${prefix:-tmp}.XXXXXXXXXX" "$@"; fi
exec ${SYSTEM_PROGRAMS}/mktemp $flags "$@"
`;

/**
 * Apple's `mktemp` ignores TMPDIR for the user's own temporary folder, which is closed. Gives a folder with a wrapper,
 * and a search path on which that comes just before Apple's, so that a GNU `mktemp` of the user's is still found first.
 */
export function wrapMktemp(privateFolder: string, searchPath = SYSTEM_PROGRAMS): { folder: string; PATH: string } {
  const folder = join(privateFolder, "bin");
  const wrapper = join(folder, "mktemp");
  if (!existsSync(wrapper)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(wrapper, WRAPPER, { mode: 0o755 });
  }
  const folders = searchPath.split(":").flatMap((each) => (each === SYSTEM_PROGRAMS ? [folder, each] : each));
  return { folder, PATH: folders.join(":") };
}
