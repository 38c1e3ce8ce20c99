/** Something that the sandbox denied or hid, and the setting that allows it. */
export interface Denial {
  kind: "loopback" | "network" | "read" | "write" | "secret" | "port" | "variable" | "limit" | "overlay";
  subject: string;
  setting?: string;
}

type KindWithOneSetting = Exclude<Denial["kind"], "limit">;

const SETTINGS: Record<KindWithOneSetting, string> = {
  loopback: "commands.allow_loopback",
  network: "commands.allow_network",
  read: "commands.readable_paths",
  write: "commands.writable_paths",
  secret: "tools.secret_path_exceptions",
  port: "commands.allow_ports",
  variable: "commands.pass_env",
  overlay: 'commands.layer "mirror"',
};

export const deny = (kind: KindWithOneSetting, subject: string): Denial => ({ kind, subject, setting: SETTINGS[kind] });
