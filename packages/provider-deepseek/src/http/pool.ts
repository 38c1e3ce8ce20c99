/// <reference path="./undici-pool.d.ts" />
// Undici's index also loads fetch, WebSocket, caches and mocks, none of which a direct connection needs.
export { default as Pool } from "undici/lib/dispatcher/pool.js";
