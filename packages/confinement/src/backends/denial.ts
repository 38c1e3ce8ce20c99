/** Something that the sandbox denied or hid, and the setting that allows it. */
export interface Denial {
  kind: "loopback" | "network" | "read" | "write" | "secret";
  subject: string;
  setting?: string;
}

const SETTINGS: Record<Denial["kind"], string> = {
  loopback: "commands.allow_loopback",
  network: "commands.allow_network",
  read: "commands.readable_paths",
  write: "commands.writable_paths",
  secret: "tools.secret_path_exceptions",
};

export const deny = (kind: Denial["kind"], subject: string): Denial => ({ kind, subject, setting: SETTINGS[kind] });
