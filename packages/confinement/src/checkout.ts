export { closeFolders } from "./checkout/close-folders.js";
export { copyInstalled, moveEnvironment } from "./checkout/transplant.js";
