import { words } from "./words.js";

/** Variables that say where things are or how to speak; none holds a credential. */
const INHERITED = new Set(
  words(`
    PATH HOME USER LOGNAME LANG LANGUAGE TZ TMPDIR TEMP TMP CI SOURCE_DATE_EPOCH
    XDG_CACHE_HOME XDG_DATA_HOME SSL_CERT_FILE SSL_CERT_DIR
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES
    PROGRAMFILES(X86) NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE
    NODE_ENV NODE_PATH NVM_DIR VOLTA_HOME FNM_DIR PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR PLAYWRIGHT_BROWSERS_PATH
    VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYENV_ROOT PYENV_VERSION PYTHONPATH PYTHONUTF8 PYTHONIOENCODING
    CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN RUST_BACKTRACE GOROOT GOPATH GOMODCACHE GOTOOLCHAIN CGO_ENABLED
    JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME GRADLE_USER_HOME SDKMAN_DIR ANDROID_HOME ANDROID_SDK_ROOT
    DOTNET_ROOT NUGET_PACKAGES GEM_HOME GEM_PATH RBENV_ROOT RBENV_VERSION BUNDLE_PATH MIX_HOME PUB_CACHE FLUTTER_ROOT
    ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
    CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH
    SDKROOT DEVELOPER_DIR
  `),
);

/** Nobody is at a terminal, and nothing is to be fetched. */
const FIXED = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_PAGER: "cat",
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_LAZY_FETCH: "1",
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  // Python trusts cached bytecode when size and second match, which a quick edit can leave unchanged. The cache also
  // keeps a deleted package importable, and hides compile-time warnings.
  PYTHONDONTWRITEBYTECODE: "1",
};

/** The whole environment of a child process: an allow-list, plus the variables that the operator names in `pass`. */
export function childEnvironment(
  env: Readonly<Record<string, string | undefined>>,
  { pass = [] }: { pass?: readonly string[] | undefined } = {},
): Record<string, string> {
  const child: Record<string, string> = { ...FIXED };
  for (const [name, value] of Object.entries(env)) {
    const upper = name.toUpperCase();
    if (value === undefined) continue;
    if (upper === "PATH") child[name] = absoluteEntries(value);
    else if (pass.includes(name) || INHERITED.has(upper) || LOCALE.test(name)) child[name] = value;
  }
  return child;
}

const LOCALE = /^LC_(?:ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME)$/;

/** An empty or relative entry would let a workspace file stand in for any program. */
function absoluteEntries(searchPath: string): string {
  const separator = /(?:^|;)[a-z]:[/\\]/i.test(searchPath) ? ";" : ":";
  return searchPath
    .split(separator)
    .filter((entry) => /^"?(?:[/\\]|[a-z]:[/\\])/i.test(entry))
    .join(separator);
}
