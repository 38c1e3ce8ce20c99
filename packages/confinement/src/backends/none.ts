import { launch } from "../process/launch.js";
import { createMark } from "../process/mark.js";
import type { Confinement } from "./confinement.js";

export const createUnconfined = (): Confinement => ({
  name: "none",
  findWarnings: async () => [
    'Commands run unconfined, with all the rights of the user, because commands.confinement is "none".',
  ],
  mounts: false,
  async run(command) {
    const ended = await launch({ ...command, mark: createMark() });
    return ended.ok ? { ...ended, denials: [] } : ended;
  },
});
