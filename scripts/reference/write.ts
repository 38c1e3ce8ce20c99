import { writeFileSync } from "node:fs";
import { referencePages } from "./pages.js";

for (const [file, text] of referencePages()) writeFileSync(file, text);
