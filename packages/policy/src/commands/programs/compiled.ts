import type { Programs, Rule } from "../rule.js";

const KNOWN_COMPILER = String.raw`(?:/usr/bin/)?(?:ccache )?(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+|ld|lld|ar|python|node|go|cargo)[\d.-]*$`;
const INSTALL_TARGET = { installs: /^(?:install|uninstall)$/, publishes: /^(?:deploy|publish|upload)$/ };
const RUSTC_PROGRAM = /(?:^|-C|=)(?:linker|link-arg=-fuse-ld)=|codegen-backend=/;

const COMPILER: Rule = {
  values: "-o -I -L -isystem -include -MF -x",
  text: "-D -U",
  options: { runsProgram: "-wrapper -B -fplugin -fpass-plugin -specs --specs -load --ld-path", config: "--config" },
  words: { runsProgram: /^-Wl,-?-plugin|^-fuse-ld=.*\// },
};

export const COMPILED: Programs = {
  cargo: {
    flags: "-q --quiet -v --verbose --offline --locked --frozen",
    values: "--color -Z --manifest-path --target-dir",
    text: "-p --package -E",
    chdir: "-C",
    options: { config: "--config" },
    words: { runsProgram: RUSTC_PROGRAM },
    subcommands: {
      [`test t build b check c clippy fmt run r bench doc d rustc rustdoc fix clean tree metadata version locate-project
        pkgid verify-project nextest llvm-cov tarpaulin miri insta expand machete xtask hack deny udeps fuzz mutants`]:
        {},
    },
    refusedSubcommands: {
      installs: "install uninstall add remove rm update fetch vendor binstall",
      publishes: "publish yank login logout owner search",
    },
  },
  "rustc rustdoc rustfmt": {
    values: "-o",
    options: { runsProgram: "--runtool --test-runtool" },
    words: { runsProgram: RUSTC_PROGRAM },
  },
  go: {
    spelling: "words",
    values: "-o",
    text: "-run -bench -skip -fuzz -list -tags -f",
    chdir: "-C",
    options: { runsProgram: "-exec -toolexec -vettool -fixtool -gccgoflags", config: "-overlay" },
    words: { runsProgram: /-(?:extld|extar)(?:flags)?\b/ },
    subcommands: {
      "test build vet fmt list doc version generate fix clean": {},
      run: { targets: { installs: /^[\w.-]+\.\w+\/[^@]*@/ } },
      env: { options: { config: "-w -u" } },
      mod: { subcommands: { "verify graph why edit": {} }, refusedSubcommands: { installs: "download tidy vendor" } },
      tool: {
        subcommands: { "cover covdata vet nm objdump test2json": { targets: { runsProgram: /^(?:ba|z|da)?sh$/ } } },
        operand: "program",
      },
    },
    refusedSubcommands: { installs: "get install" },
  },
  "gofmt gofumpt goimports golangci-lint golint staticcheck revive ginkgo": {},
  gotestsum: {
    text: "-run",
    options: { runsProgram: "--raw-command --post-run-command" },
    words: { runsProgram: /^--?(?:tool)?exec\b/ },
  },
  "make gmake": {
    spelling: "clusters",
    abbreviates: true,
    values: "-f --file --makefile -I -o -W",
    chdir: "-C --directory",
    options: { inlineCode: "-E --eval" },
    words: {
      runsProgram: new RegExp(
        String.raw`^\s*(?:(?:\.?SHELL(?:FLAGS)?|MAKE\w*|GNUMAKEFLAGS|PATH|LD_PRELOAD|BASH_ENV)\s*[:+?]*=|(?:CC|CXX|CPP|LD|AR|AS|RM|PYTHON|NODE|GO|CARGO)\s*[:+?]*=(?!${KNOWN_COMPILER}))`,
      ),
      inlineCode: /\$[({]|^[\w. ]+!=|`|;|&&|^(?:-f|--file|--makefile)=(?:-|\/dev\/stdin)$/,
    },
    targets: INSTALL_TARGET,
  },
  cmake: {
    values: "-S -B --build --target -t --preset -G -P",
    options: { runsProgram: "-E", installs: "--install" },
    words: {
      runsProgram: new RegExp(
        String.raw`CMAKE_\w{1,40}(?:_LAUNCHER|_EMULATOR|_PROGRAM|_COMPILER)(?::\w+)?=(?!ccache$|${KNOWN_COMPILER})`,
      ),
      installs: /^(?:--target|-t)=install$/,
    },
  },
  ctest: {
    values: "--test-dir",
    text: "-R -E -L -LE --tests-regex --exclude-regex",
    options: {
      runsProgram: "--build-and-test --test-command --launch -S -SP --script",
      publishes: "-D --dashboard -M",
    },
  },
  ninja: { chdir: "-C", targets: INSTALL_TARGET },
  meson: {
    chdir: "-C",
    options: { runsProgram: "--wrapper --wrap --gdb-path" },
    subcommands: { "setup compile test configure introspect": {} },
  },
  "bazel bazelisk": {
    options: { runsProgram: "--run_under --workspace_status_command --shell_executable", config: "--bazelrc" },
    subcommands: { "build test run query cquery coverage info version": {} },
  },
  "cc c++ gcc g++ clang clang++ gfortran": COMPILER,
  "clang-format clang-tidy cppcheck": { options: { runsProgram: "--load -load --addon-python" } },
  zig: {
    subcommands: {
      "build test fmt run version build-exe": { options: { runsProgram: "--test-cmd", installs: "--fetch" } },
    },
  },
  swift: { options: { inlineCode: "-e" }, subcommands: { "build test run format": {} } },
  "swiftlint swiftformat": {},
  xcodebuild: { targets: INSTALL_TARGET },
};
