import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createSandbox, registerTools } from "@understudy/agent-sandbox";

const sandbox = await createSandbox({ root: "." });
serveStdio(() => {
  const server = new McpServer({ name: "sandbox", version: "1.0.0" });
  registerTools(server, sandbox.tools);
  return server;
});
process.stdin.once("end", sandbox.close);
