/** A folder in which a tool manager keeps programs or downloads. */
export interface ToolHome {
  /** Its usual place, under the home folder. */
  folder: string;
  /** The variable that moves it. */
  variable?: string;
  /** What to open, where the rest may hold credentials. By default, all of it. */
  parts?: string[];
  /** Parts in which the tool insists on writing. */
  caches?: string[];
  /** Files that are opened only if they hold no credentials. */
  settings?: string[];
}

export const TOOL_HOMES: ToolHome[] = [
  { folder: ".nvm", variable: "NVM_DIR", parts: ["versions", "alias"] },
  { folder: ".volta", variable: "VOLTA_HOME" },
  { folder: ".local/share/fnm", variable: "FNM_DIR" },
  { folder: ".local/share/pnpm", variable: "PNPM_HOME", parts: [".tools", "global", "nodejs"] },
  { folder: ".cache/node/corepack", variable: "COREPACK_HOME" },
  { folder: ".bun", variable: "BUN_INSTALL", parts: ["bin", "install/global"] },
  { folder: ".cache/deno", variable: "DENO_DIR" },
  { folder: ".yarn/berry/cache" },
  { folder: ".cache/ms-playwright", variable: "PLAYWRIGHT_BROWSERS_PATH" },
  { folder: ".pyenv", variable: "PYENV_ROOT" },
  { folder: ".local/lib" },
  { folder: ".local/share/uv", parts: ["python", "tools"] },
  { folder: ".local/share/pipx", parts: ["venvs", "shared"] },
  { folder: ".local/pipx", parts: ["venvs", "shared"] },
  { folder: ".local/share/virtualenvs" },
  { folder: ".cache/pypoetry/virtualenvs" },
  { folder: ".rustup", variable: "RUSTUP_HOME" },
  { folder: ".cargo", variable: "CARGO_HOME", parts: ["bin", "registry", "git"], settings: ["config.toml", "config"] },
  { folder: "go", variable: "GOPATH", parts: ["bin", "pkg/mod"] },
  { folder: ".m2", parts: [], caches: ["repository", "wrapper"] },
  { folder: ".gradle", variable: "GRADLE_USER_HOME", parts: ["jdks", "caches/modules-2"], caches: ["wrapper"] },
  { folder: ".sdkman", variable: "SDKMAN_DIR", parts: ["candidates"] },
  { folder: ".nuget/packages", variable: "NUGET_PACKAGES" },
  { folder: ".rbenv", variable: "RBENV_ROOT" },
  { folder: ".rvm", parts: ["rubies", "gems"] },
  { folder: ".rubies" },
  { folder: ".gem/ruby" },
  { folder: ".local/share/gem/ruby" },
  { folder: ".pub-cache", variable: "PUB_CACHE", parts: ["hosted", "git"] },
  { folder: ".asdf", variable: "ASDF_DATA_DIR" },
  { folder: ".tool-versions" },
  { folder: ".local/share/mise", variable: "MISE_DATA_DIR" },
  // Where the same tools keep things on a Mac.
  { folder: "Library/pnpm", parts: [".tools", "global", "nodejs"] },
  { folder: "Library/Application Support/fnm" },
  { folder: "Library/Application Support/pipx", parts: ["venvs", "shared"] },
  { folder: "Library/Application Support/pypoetry", parts: ["venv"] },
  { folder: "Library/Application Support/uv", parts: ["python", "tools"] },
  { folder: "Library/Application Support/hatch/env" },
  { folder: "Library/Caches/deno" },
  { folder: "Library/Caches/ms-playwright" },
  { folder: "Library/Caches/pypoetry/virtualenvs" },
  { folder: "Library/Java/JavaVirtualMachines" },
  { folder: "Library/Python" },
];

/** Variables that name a whole installation. */
export const INSTALLATION_VARIABLES = [
  ...["VIRTUAL_ENV", "CONDA_PREFIX", "GOROOT", "GOMODCACHE", "JAVA_HOME", "MAVEN_HOME", "M2_HOME", "GRADLE_HOME"],
  ...["DOTNET_ROOT", "GEM_HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT", "FLUTTER_ROOT", "SDKROOT", "DEVELOPER_DIR"],
  ...["ASDF_DIR", "SSL_CERT_FILE", "SSL_CERT_DIR"],
];
