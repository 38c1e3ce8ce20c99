import { request } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { chat, connect, KEY, listen, simulate } from "../fixtures.js";

async function setUp() {
  const simulator = await simulate({ script: () => ({ text: "Ok" }) });
  const proxy = await listen(({ url, headers, raw }, response) => {
    const forward = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request(url, { method: "POST", headers }, forward).end(raw);
  });
  return { simulator, proxy };
}

test.each(["http_proxy", "HTTP_PROXY", "ALL_PROXY"])("%s is used, over one connection", async (variable) => {
  const { simulator, proxy } = await setUp();
  let connections = 0;
  proxy.server.on("connection", () => connections++);
  const ask = chat(connect(simulator.url, { env: { [variable]: proxy.url } }));
  expect([(await ask()).ok, (await ask()).ok]).toEqual([true, true]);
  expect(proxy.requests.map(({ url }) => url)).toEqual(Array(2).fill(`${simulator.url}/chat/completions`));
  expect(connections).toBe(1);
});

test("a proxy may have credentials and no scheme", async () => {
  const { simulator, proxy } = await setUp();
  const env = { HTTP_PROXY: proxy.url.replace("http://", "me:p%40ss@") };
  expect((await chat(connect(simulator.url, { env }))()).ok).toBe(true);
  expect(proxy.requests[0].headers["proxy-authorization"]).toBe(`Basic ${btoa("me:p@ss")}`);
});

test("NO_PROXY, a proxy for the other scheme and the process's own variables leave the route direct", async () => {
  const { simulator, proxy } = await setUp();
  vi.stubEnv("http_proxy", proxy.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const env of [{}, { HTTPS_PROXY: proxy.url }, { HTTP_PROXY: proxy.url, NO_PROXY: "a.test, 127.0.0.1" }]) {
    expect((await chat(connect(simulator.url, { env }))()).ok).toBe(true);
  }
  expect(proxy.requests).toEqual([]);
});

test("HTTPS asks for a tunnel without showing the key, and a refusal is explained", async () => {
  const { simulator, proxy } = await setUp();
  const tunnels = [];
  proxy.server.on("connect", ({ url, headers }, socket) => {
    tunnels.push({ url, headers });
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  });
  const outcome = await chat(connect(simulator.url.replace("http", "https"), { env: { HTTPS_PROXY: proxy.url } }))();
  expect(outcome).toMatchObject({ code: "connection_failed", message: expect.stringContaining("password") });
  expect(tunnels.map(({ url }) => url)).toEqual([new URL(simulator.url).host]);
  expect(JSON.stringify(tunnels)).not.toContain(KEY);
});

test("a forwarding proxy's refusal is explained", async () => {
  const simulator = await simulate();
  const proxy = await listen((_, response) => response.writeHead(407).end());
  const outcome = await chat(connect(simulator.url, { env: { HTTP_PROXY: proxy.url } }))();
  expect(outcome).toMatchObject({ code: "connection_failed", message: expect.stringContaining("password") });
});

test.each(["ftp://me:secret@127.0.0.1:9", "http://me:secret@[bad"])(
  "%s is an error, not a direct route",
  async (url) => {
    const simulator = await simulate();
    const outcome = await chat(connect(simulator.url, { env: { HTTP_PROXY: url } }))();
    expect(outcome).toMatchObject({ code: "invalid_settings", message: expect.stringContaining("HTTP_PROXY") });
    expect(outcome.message).not.toContain("secret");
    expect(simulator.connections).toBe(0);
  },
);
