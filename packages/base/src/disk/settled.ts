import type { Stats } from "node:fs";

/** Whether a further change would get another time: after a clock tick, or two seconds on a coarse disk. */
export const hasSettled = ({ ctimeMs }: Stats): boolean => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2100 : 30);
