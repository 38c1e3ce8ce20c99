import type { PathPolicy } from "@understudy/policy";

const names = (list: string) => new Set(list.split(" "));

/** Tools write these beside the source on every run, whether or not the project ignores them. */
const CACHE_FOLDERS = names("__pycache__ .pytest_cache .mypy_cache .ruff_cache .nyc_output");
const CACHE_FILE = /^\.(?:coverage|eslintcache)$/;

/** Output only when the project also ignores them: some projects keep source in a `build`. */
const OUTPUT_FOLDERS = names(
  "dist build out target obj coverage htmlcov _build .build .cache .turbo .next .nuxt .output .svelte-kit .angular " +
    ".parcel-cache .vite .gradle .dart_tool .hypothesis .zig-cache .terraform .yarn .pnpm-store vendor Pods",
);

const OUTPUT_FILE = /\.(?:pyc|pyo|o|obj|class|tsbuildinfo)$/;

/** A database must be restored together with its side files, however many files are around it. */
const DATABASE_FILE = /\.(?:sqlite3?|db3?|duckdb)(?:[-.](?:wal|shm|journal))?$/;

export const isOutputFolder = (name: string, ignored: boolean): boolean =>
  CACHE_FOLDERS.has(name) || (ignored && OUTPUT_FOLDERS.has(name));

export const isOutputFile = (name: string, ignored: boolean): boolean =>
  CACHE_FILE.test(name) || (ignored && OUTPUT_FILE.test(name));

export const isDatabase = (path: string): boolean => DATABASE_FILE.test(path);

/** All that such a folder holds is installed. A `venv` may be source, so it takes the marker below. */
export const isPackageFolder = (name: string, paths: PathPolicy): boolean => paths.isDependency(`${name}/any`);

/** A Python environment is known by this file, whatever its folder is called. */
export const VIRTUAL_ENV_MARKER = "pyvenv.cfg";

/** Marks a folder that its tool rebuilds, such as Cargo's `target`. */
export const CACHE_MARKER = "CACHEDIR.TAG";
