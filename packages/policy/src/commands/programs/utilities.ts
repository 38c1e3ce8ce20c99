import { byName, words } from "../../words.js";
import type { Rule } from "../rule.js";

/** The shell's own commands, which cannot be started as programs. */
export const BUILTINS = new Set(
  words(`: . source cd pushd popd dirs pwd echo printf read mapfile readarray export unset set shopt declare typeset local
    readonly let shift getopts exit return break continue wait jobs disown kill umask ulimit type command builtin exec
    eval trap hash times caller help unalias`),
);

/** Allowed only where commands are confined. */
export const UTILITIES = byName<Rule>({
  [`${[...BUILTINS].join(" ")} true false test [ expr seq yes sleep date bc dc tr basename dirname realpath readlink which
    whereis ls dir tree find stat du df mkdir rmdir mktemp mkfifo touch chmod sync uname arch hostname whoami id groups
    nproc getconf locale printenv tty tput clear free uptime lscpu sw_vers lsb_release ps pgrep numfmt factor envsubst
    pkg-config pkgconf getent lsof ss netstat dpkg-query chown chgrp`]: { opensNoFile: true },
  [`cat tac nl head tail less more wc uniq cut paste join comm column fold fmt pr rev expand unexpand shuf tsort split csplit
    od xxd hexdump strings file base32 base64 iconv dos2unix unix2dos cksum sum md5 md5sum shasum sha1sum sha224sum
    sha256sum sha384sum sha512sum b2sum cmp diff3 sdiff patch tee cp mv rm unlink ln install truncate dd rimraf
    gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat unzip zipinfo
    uncompress lz4 7z 7za cpio basenc`]: {},
  "diff zip": { text: "-x -I" },
  "grep egrep fgrep zgrep ag ack": {
    spelling: "clusters",
    text: "-e --regexp -A -B -C -m --include --exclude-dir",
    values: "-f --file",
    patternOptions: "-e --regexp -f --file",
  },
  "sed gsed": {
    spelling: "clusters",
    text: "-e --expression",
    values: "-f --file",
    patternOptions: "-e --expression -f --file",
  },
  "awk gawk mawk nawk": { text: "-F -v", values: "-f", patternOptions: "-f" },
  "jq yq": { text: "--arg --argjson", patternOptions: "" },
  [`ar as ld ranlib nm objdump objcopy readelf strip size ldd otool addr2line c++filt gcov lcov genhtml llvm-cov
    gdb lldb cpp nasm perf autoconf automake autoreconf aclocal libtoolize m4 bison flex yacc lex javap jar xmllint xsltproc sqlite3
    doxygen dot pandoc msgfmt xgettext cython ipython jupyter rdoc erb r ocaml ocamlc ocamlopt ghc runghc erlc nim kotlin
    scala groovy tclsh pdflatex xelatex latexmk pdftotext ffmpeg ffprobe magick convert identify gosec`]: {},
  openssl: { refusedSubcommands: { publishes: "s_client s_time ocsp" }, operand: "any" },
});
