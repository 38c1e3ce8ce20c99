import { SUITES, type SuiteName } from "./suites/index.js";

const [suite, run = ""] = process.argv.slice(2);
const measure = await SUITES[suite as SuiteName].load();
console.log(JSON.stringify(await measure(JSON.parse(run))));
