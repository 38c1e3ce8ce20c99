import { createSandbox } from "@understudy/agent-sandbox";

const sandbox = await createSandbox({ root: ".", scope: ["src"] });
const { text, error } = await sandbox.call("Read", { file_path: ".env" });
console.log(error, text); // secret_path Refused: …
await sandbox.close();
