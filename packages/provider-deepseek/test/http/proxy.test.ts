import { request } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { listModels } from "../../src/index.js";
import { chooseProxy } from "../../src/transport/choose-proxy.js";
import { chat, connect, KEY, listen, simulate } from "../fixtures.js";

const viaProxy = (url, env) => connect(url, { env: { NO_PROXY: "<-loopback>", ...env } });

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
  const ask = chat(viaProxy(simulator.url, { [variable]: proxy.url }));
  expect([(await ask()).ok, (await ask()).ok]).toEqual([true, true]);
  expect(proxy.requests.map(({ url }) => url)).toEqual(Array(2).fill(`${simulator.url}/chat/completions`));
  expect(connections).toBe(1);
});

test("a proxy may have credentials and no scheme", async () => {
  const { simulator, proxy } = await setUp();
  const env = { HTTP_PROXY: proxy.url.replace("http://", "me:p%40ss@") };
  expect((await chat(viaProxy(simulator.url, env))()).ok).toBe(true);
  expect(proxy.requests[0].headers["proxy-authorization"]).toBe(`Basic ${btoa("me:p@ss")}`);
});

test("NO_PROXY, a proxy for the other scheme and the process's own variables leave the route direct", async () => {
  const { simulator, proxy } = await setUp();
  vi.stubEnv("http_proxy", proxy.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const env of [{}, { HTTPS_PROXY: proxy.url }, { HTTP_PROXY: proxy.url, NO_PROXY: "<-loopback>, 127.0.0.1" }]) {
    expect((await chat(viaProxy(simulator.url, env))()).ok).toBe(true);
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
  const outcome = await chat(viaProxy(simulator.url.replace("http", "https"), { HTTPS_PROXY: proxy.url }))();
  expect(outcome).toMatchObject({ code: "connection_failed", message: expect.stringContaining("password") });
  expect(tunnels.map(({ url }) => url)).toEqual([new URL(simulator.url).host]);
  expect(JSON.stringify(tunnels)).not.toContain(KEY);
});

test("a forwarding proxy's refusal is explained", async () => {
  const simulator = await simulate();
  const proxy = await listen((_, response) => response.writeHead(407).end());
  const outcome = await chat(viaProxy(simulator.url, { HTTP_PROXY: proxy.url }))();
  expect(outcome).toMatchObject({ code: "connection_failed", message: expect.stringContaining("password") });
});

test.each(["ftp://me:secret@127.0.0.1:9", "http://me:secret@[bad", "http://me:secret%zz@127.0.0.1:9"])(
  "%s is an error, not a direct route",
  async (url) => {
    const simulator = await simulate();
    const outcome = await chat(viaProxy(simulator.url, { HTTP_PROXY: url }))();
    expect(outcome).toMatchObject({ code: "invalid_settings", message: expect.stringContaining("HTTP_PROXY") });
    expect(outcome.message).not.toContain("secret");
    expect(simulator.connections).toBe(0);
  },
);

test("a loopback endpoint bypasses the proxy", async () => {
  const { simulator, proxy } = await setUp();
  expect((await chat(connect(simulator.url, { env: { HTTP_PROXY: proxy.url } }))()).ok).toBe(true);
  expect(proxy.requests).toEqual([]);
});

// Only the choice is made here: nothing is sent.
test.each([
  ["http://localhost:11434", "", false],
  ["http://LOCALHOST.", "", false],
  ["http://llm.localhost", "", false],
  ["http://127.8.0.1", "", false],
  ["http://[::1]:8000", "", false],
  ["http://[::ffff:127.0.0.1]", "", false],
  ["http://0.0.0.0:8000", "", false],
  ["http://localhost.a.test", "", true],
  ["http://127.0.0.1.a.test", "", true],
  ["https://api.a.test", "b.test, .a.test", false],
  ["https://api.a.test", "*.A.test", false],
  ["https://api.a.test", "b.test *", false],
  ["https://api.a.test", "a.test:443", false],
  ["https://api.a.test", "a.test:80", true],
  ["https://aa.test", "a.test,", true],
  ["http://192.0.2.7", "192.0.2.0/24", false],
  ["http://192.0.2.7", "192.0.2.128/25,192.0.2.0/99,192.0.2.0/", true],
  ["http://[2001:db8::1]:8000", "[2001:db8::1]:8000", false],
  ["http://[2001:db8::1]", "2001:db8::/32", false],
])("%s with NO_PROXY=%j is proxied: %s", (url, NO_PROXY, proxied) => {
  expect("proxy" in chooseProxy(new URL(url), { ALL_PROXY: "127.0.0.1:9", NO_PROXY })).toBe(proxied);
});

test.each([
  ["an error page", (response) => response.writeHead(503).end("<html><title>ERROR: not retrieved</title>")],
  ["a block page", (response) => response.writeHead(403).end("Blocked")],
  ["a log-in page", (response) => response.end("<html>Sign in")],
  ["a broken connection", (response) => response.destroy()],
])("%s that came through a proxy says so, without its password", async (_, answer) => {
  const simulator = await simulate();
  const proxy = await listen((_request, response) => answer(response));
  const client = viaProxy(simulator.url, { HTTP_PROXY: proxy.url.replace("//", "//me:hunter2@") });
  for (const { message } of [await chat(client)(), await listModels(client)]) {
    expect(message).toContain(`through the proxy ${new URL(proxy.url).host}, from HTTP_PROXY`);
    expect(message).not.toContain("hunter2");
  }
});

test("a proxy that never grants the tunnel times out", async () => {
  const { simulator, proxy } = await setUp();
  proxy.server.on("connect", (_request, socket) => onTestFinished(() => void socket.destroy()));
  const client = viaProxy(simulator.url.replace("http", "https"), { HTTPS_PROXY: proxy.url });
  const outcome = await chat(client, { provider: { timeout_seconds: 0.5, max_retries: 0 } })();
  expect(outcome).toMatchObject({ code: "timeout", message: expect.stringContaining("through the proxy") });
});
