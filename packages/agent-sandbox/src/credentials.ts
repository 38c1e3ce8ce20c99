import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";

const CREDENTIAL_NAME =
  /(?:(?:^|_|API)KEY|TOKEN|PASSWORD|PASSWD|PASSPHRASE|_PASS|_PAT|_PWD|_AUTH|CREDENTIALS?)(?:_\d+)?$|SECRET/i;

/** The values of an environment that must never reach a model. */
export function credentialValues(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value && CREDENTIAL_NAME.test(name) && !isEverydayText(name, value) ? [value] : [],
  );
}

/** Masking `POSTGRES_PASSWORD=postgres`, or the path of a key file, would hide ordinary text and protect nothing. */
const isEverydayText = (name: string, value: string): boolean =>
  name.toLowerCase().includes(value.toLowerCase()) || (isAbsolute(value) && existsSync(value));
