export type { Confinement, ConfinementName } from "./backends/confinement.js";
export type { Denial } from "./backends/denial.js";
export { selectConfinement } from "./backends/select.js";
export { describeBroken, tryPromises } from "./backends/trial/promises.js";
export { openLayers, projectTopOf } from "./job/open.js";
export type { LayersSpec } from "./job/spec.js";
export type { Layer, LayerChange, LayerCommand, LayerRun, Layers, Patch, Scratch } from "./layer/layer.js";
export { sweepLayers } from "./state/sweep.js";
