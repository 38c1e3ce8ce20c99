import { words } from "../words.js";

// Every entry is lower case and applies at any depth. `*` stands for part of one name.

export const VCS_FOLDERS = [".git", ".hg", ".svn", ".jj", ".bzr"];

/** Secret unless the name ends in one of `TEMPLATE_SUFFIXES`. */
export const DOTENV_VARIANTS = [".env.*", ".env-*", ".env_*"];

export const TEMPLATE_SUFFIXES = ["example", "sample", "template", "dist", "tmpl", "tpl"];

/** They match a secret name, and are templates all the same. */
export const LOOKALIKES = words("*example.env *sample.env *template.env .dev.vars.example");

export const SECRET_FILES = [
  // Environment files and editors' copies of them
  ...words("*.env .env~ #.env# ..env.sw? .envrc .envrc.local .envrc.private .envrc.bak .dev.vars .flaskenv"),
  ...words(".dev.vars.* .renviron cypress.env.json *.private.env.json"),
  ".env *",
  // Keys and key stores
  ...words("*.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.keytab *.pkcs12 *.ovpn"),
  ...words("*.pem.bak *.key.bak *.pem.old *.key.old *.pem~ *.key~ id_rsa.bak id_ed25519.bak"),
  ...words("id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk ssh_host_*_key secring.gpg"),
  ...words("*.privkey *.psafe3 wallet.dat key.properties keystore.properties"),
  // Logins of tools
  ...words(".netrc _netrc .npmrc .pypirc .git-credentials .htpasswd .pgpass .my.cnf .s3cfg .boto .vault-token"),
  ...words(".dockercfg .docker/config.json .kube/config kubeconfig *.kubeconfig .config/gh/hosts.yml .terraformrc"),
  ...words(".cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .composer/auth.json"),
  ...words(".npmrc.bak .sentryclirc .authinfo .vault_pass .vault_pass.txt .bash_history .zsh_history"),
  ...words(
    ".mylogin.cnf .pg_service.conf .mysql_history .psql_history .databrickscfg rclone.conf .msmtprc .fetchmailrc",
  ),
  ...words(".credentials .smbcredentials .ftpconfig sftp.json sftp-config.json *.publishsettings *.pubxml.user"),
  // Files that exist to hold credentials
  ...words("credentials.json .credentials.json client_secret*.json application_default_credentials.json"),
  ...words("*service-account.json service-account-key.json serviceaccountkey.json credentials.tfrc.json"),
  ...words("credentials.yml credentials.yaml *firebase-adminsdk*.json local.settings.json"),
  ...words("secrets.json secrets.yaml secrets.yml secrets.toml *.tfstate *.tfstate.*"),
  ...words("terraform.tfvars terraform.tfvars.json *.auto.tfvars *.auto.tfvars.json secret*.tfvars"),
  ...words("*.secret *.secrets secrets.properties secrets.ini secret.txt secrets.txt password.txt passwords.txt"),
  ...words("credentials.csv *_accesskeys.csv token.pickle token.txt access_token.txt bot_token.txt"),
  // Not `*password.txt`, as `reset_password.txt` is the text of an email.
  ...words("db_password.txt db-password.txt *root_password.txt *admin_password.txt *api_key.txt *apikey.txt"),
  // Settings of agent hosts, which hold keys
  ...words(".mcp.json .vscode/mcp.json .cursor/mcp.json .roo/mcp.json .claude/settings.local.json .claude.json"),
  ...words(".codex/auth.json claude_desktop_config.json .gemini/settings.json .amazonq/mcp.json .mcp.json.bak"),
];

/** Secret with everything in them, and also as plain files. */
export const SECRET_FOLDERS = words(".env .ssh .aws .azure .gnupg .secrets .password-store .config/gcloud");

/** A folder of this name may also be a package of source code, so only its data files are secret. */
export const SECRETS_FOLDER = "secrets";

/** Data, in that folder. */
export const SECRET_DATA_EXTENSIONS = words("txt json yaml yml toml ini conf cfg properties xml csv tfvars");

/** What a package of source code holds beside its code. */
export const PACKAGE_PARTS = {
  folders: words("src test tests testdata fixtures __tests__"),
  files: [
    ...words(
      "package.json package-lock.json tsconfig*.json cargo.toml pyproject.toml pom.xml cmakelists.txt go.mod go.sum",
    ),
    ...words("makefile dockerfile build build.bazel owners readme* license* *.md .git* .keep kustomization.yaml"),
    ...TEMPLATE_SUFFIXES.flatMap((suffix) => [`*.${suffix}`, `*.${suffix}.*`]),
  ],
};

/** Folders whose files run later with the user's rights: agent hosts, editors, hooks and CI. */
export const PROTECTED_FOLDERS = [
  ...words(".claude .codex .agents .cursor .gemini .windsurf .roo .kiro .continue .opencode"),
  ...words(".amazonq .clinerules .pi .qwen .trae"),
  ...words(".vscode .idea .zed .devcontainer"),
  ...words(".husky .githooks .git-hooks .lefthook .direnv"),
  ...words(".github/workflows .github/actions .github/hooks .gitea/workflows .forgejo/workflows .circleci .buildkite"),
  ...words(".gitlab/ci .woodpecker .semaphore"),
];

export const PROTECTED_FILES = [
  ...words(".mcp.json opencode.json .aider.conf.yml .devcontainer.json .envrc .exrc .nvim.lua .dir-locals.el"),
  ...words(
    ".gitmodules .gitconfig .pre-commit-config.yaml lefthook.yml .lefthook.yml lefthook.yaml lefthook-local.yml",
  ),
  ...words(".gitlab-ci.yml .travis.yml .drone.yml .woodpecker.yml jenkinsfile appveyor.yml .appveyor.yml"),
  ...words("azure-pipelines.yml azure-pipelines.yaml bitbucket-pipelines.yml cloudbuild.yaml .cirrus.yml"),
  ...words("opencode.jsonc lefthook.toml .huskyrc *.code-workspace"),
  ...words(".bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .ripgreprc"),
];

/** The programs that git looks for in its hooks folder. */
export const GIT_HOOKS = words(`
  pre-* post-* prepare-commit-msg commit-msg applypatch-msg update proc-receive reference-transaction push-to-checkout
  sendemail-validate fsmonitor-watchman
`);

/** Installed packages: changes there run later and show in no diff. */
export const DEPENDENCY_FOLDERS = [
  ...words("node_modules bower_components .venv* .tox .nox site-packages __pypackages__"),
  // A source package may be called `venv` too, so only what an environment holds is listed.
  ...words("venv/bin venv/scripts venv/lib venv/lib64 venv/include venv/share venv/etc"),
];

export const DEPENDENCY_ENTRIES = words("venv pyvenv.cfg");
