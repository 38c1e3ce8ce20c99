import { byName, words } from "../../words.js";

const SHELLS = "sh bash zsh dash ash ksh mksh csh tcsh fish nu xonsh elvish busybox toybox cmd powershell pwsh wsl";
const INTERPRETERS = "awk gawk mawk nawk osascript expect tclsh wscript cscript mshta rundll32 irb jshell eval source";
const WRAPPERS = `env xargs nohup setsid nice ionice timeout time stdbuf script parallel exec command chroot unshare nsenter
  flock strace ltrace gdb lldb screen tmux at crontab cross-env dotenv concurrently open xdg-open`;
const PRIVILEGE = "sudo sudoedit su doas pkexec runas runuser setpriv gosu";
const NETWORK = `curl wget nc ncat netcat socat telnet ssh scp sftp ftp tftp rsync ping dig nslookup nmap aria2c httpie
  gh glab aws gcloud gsutil az kubectl helm vercel netlify heroku flyctl firebase ngrok twine semantic-release`;
const INSTALLERS = `apt apt-get aptitude dpkg yum dnf rpm zypper pacman apk brew port snap flatpak choco winget scoop nix
  nix-env pipx uvx easy_install conda mamba micromamba cpan cpanm corepack rustup nvm pnpx nuget vcpkg conan`;
const SYSTEM = `docker podman nerdctl systemctl service launchctl mount umount mkfs fdisk shutdown reboot halt pkill
  killall taskkill reg`;
const FILE_CHANGERS = "rm rmdir unlink shred dd truncate mv ln chmod chown chgrp chattr del rd rimraf shx";
const EDITORS = "sed ed ex vi vim nvim nano emacs patch tee";

/** Under the strict rules, no setting allows these. */
export const DENIED = byName({
  [SHELLS]: "is a shell. Run the program itself, one command per call",
  [INTERPRETERS]: "runs code that is in no file. Write the code to a file and run it with the project's own tools",
  [WRAPPERS]: "starts other programs. Run the inner command itself",
  find: "can run other programs and delete files. Use Glob",
  [PRIVILEGE]: "raises privileges. Run the command without it",
  [NETWORK]: "reaches the network. Leave that to the user",
  [INSTALLERS]: "installs software. Use what is installed, and report what is missing",
  [`${SYSTEM} kill`]: "acts on the machine, not on the project. Leave that to the user",
  [FILE_CHANGERS]: "changes files without a record. Use Delete, Move or Write",
  [EDITORS]: "edits files without a record. Use Read, Edit or Write",
});

/** Confined, only these are beyond the operator's list. A later entry gives the better hint. */
export const DENIED_WHEN_CONFINED = byName({
  [PRIVILEGE]: "raises privileges. Run the command without it",
  [NETWORK]: "reaches the network. Leave that to the user",
  "curl wget nc ncat netcat httpie":
    "is a network client. To call a server that this same command starts, use inline code",
  rsync: "is a network client. Use cp -R",
  [INSTALLERS]: "installs software. Use what is installed, and report what is missing",
  [SYSTEM]: "acts on the machine, not on the project. Leave that to the user",
  "pkill killall": "ends processes by name. Use kill $!; whatever a command starts also ends with it",
});

export const DENIED_EVEN_IN_A_SHELL = new Set([PRIVILEGE, NETWORK, INSTALLERS].flatMap(words));

/** Not allowed unless the operator adds them: most would sidestep the rules on secret files. */
export const UNLISTED_HINTS = byName({
  "cat head tail less more nl tac od xxd hexdump strings base64 wc cut jq yq": "Use Read",
  "grep egrep fgrep rg ag ack findstr": "Use Grep",
  "ls dir tree fd": "Use Glob",
  "cp touch mkdir tar zip unzip": "Use Write, which also creates folders",
  "cd pwd": "Commands start in the workspace root, or in workdir",
  printenv: "The environment is not shown",
});
