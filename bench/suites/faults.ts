import type { Figure } from "../harness/figure.js";
import { repositoryOf, SMALL } from "../harness/repository.js";
import { withStage } from "../harness/stage.js";
import { CLIENT_FAULTS } from "./faults/client.js";
import { DISK_FAULTS } from "./faults/disk.js";
import { WEB } from "./faults/trial.js";
import type { Run } from "./index.js";

/** Linux only: the faults are made with bubblewrap and prlimit. */
export async function checkFaults({ folder }: Run): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, trial] of Object.entries({ ...DISK_FAULTS, ...CLIENT_FAULTS })) {
    const root = await repositoryOf(folder, SMALL);
    const { value, detail } = await withStage(folder, (stage) => trial(stage, root), WEB).then(
      (said) => ({ value: 0, detail: said }),
      (error: unknown) => ({ value: 1, detail: String(error) }),
    );
    figures.push({ name, value, unit: "failed", atMost: 0, detail: detail.replaceAll(folder, "…").slice(0, 400) });
  }
  return figures;
}
