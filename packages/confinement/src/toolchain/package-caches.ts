/** Folders of node_modules in which tools keep caches. */
export const PACKAGE_CACHES = [".cache", ".vite", ".vite-temp", ".vitest", ".tmp", ".astro"];
