import { join } from "node:path";
import { namesIn, programIn, textOf } from "@understudy/base";

/** Programs and libraries of the system and of its package managers. */
export const SYSTEM_FOLDERS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/snap"],
  ...["/home/linuxbrew/.linuxbrew", "/opt/homebrew", "/opt/local", "/var/lib/gems"],
  ...(process.platform === "darwin"
    ? [
        ...["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes", "/Applications/Xcode.app"],
        ...["/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Library/Java"],
        ...["/private/var/db/dyld", "/private/var/db/timezone", "/private/var/select"],
      ]
    : []),
];

/** /etc also holds passwords and registry tokens, so only what programs need to start is opened. */
const SETTINGS =
  /^(?:alternatives|ld\.so\.cache|ld-musl-.*|passwd|group|hosts|localtime|os-release|services|protocols|mime\.types|fonts|python3\.\d+|java.*|\.java|maven|crypto-policies|php.*|R|mono|dotnet)$/;
const TLS_SETTINGS = ["ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "pki/java"];
const NETWORK_SETTINGS = ["resolv.conf", "nsswitch.conf", "gai.conf", "ca-certificates"];

const CREDENTIAL = /token|password|secret|header|\[env\]|:\/\/[^/\s]*@/i;

export const isFreeOfCredentials = (file: string): boolean => !CREDENTIAL.test(textOf(file) ?? "");

export function systemSettings(withNetwork: boolean): string[] {
  const names = namesIn("/etc").filter((name) => SETTINGS.test(name));
  // Cargo's git library insists on reading it.
  if (isFreeOfCredentials("/etc/gitconfig")) names.push("gitconfig");
  return [...names, ...TLS_SETTINGS, ...(withNetwork ? NETWORK_SETTINGS : [])].map((name) => join("/etc", name));
}

/** For a program that runs unconfined, so that PATH cannot put a project's own in its place. */
export const findSystemProgram = (name: string): string | undefined =>
  programIn(["/usr/bin", "/bin", "/usr/sbin", "/sbin", "/run/current-system/sw/bin"], name);
