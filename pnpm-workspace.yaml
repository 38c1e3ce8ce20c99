packages:
  - apps/*
  - packages/*
  - bench
  - examples

# Many newer majors need Node 22; these are the last that run on Node 20.
catalog:
  "@ai-sdk/openai-compatible": 2.0.92
  "@exodus/bytes": 1.16.0
  "@modelcontextprotocol/client": 2.6.0
  "@modelcontextprotocol/sdk": 1.32.3
  "@modelcontextprotocol/server": 2.6.0
  "@rgrove/parse-xml": 4.2.1
  "@types/micromatch": 4.0.10
  "@vscode/ripgrep": 1.18.0
  ai: 6.0.347
  commander: 14.0.3
  diff: 10.0.1
  env-paths: 4.0.0
  eventsource-parser: 3.1.2
  execa: 9.6.1
  jsonc-parser: 3.3.1
  jsonrepair: 3.15.0
  lru-cache: 11.6.9
  mdast-util-from-markdown: 2.1.0
  micromatch: 4.0.8
  node-diff3: 4.0.0
  openai: 6.49.0
  p-limit: 7.3.3
  p-retry: 7.1.1
  p-throttle: 8.1.1
  simple-git: 4.3.0
  unbash: 6.0.6
  undici: 7.30.5
  zod: 4.6.7

engineStrict: true

ignoredBuiltDependencies:
  - esbuild

overrides:
  # The v1 MCP SDK, used by the tests, also accepts version 2, which needs Node 22.
  "@hono/node-server": ^1.19.9
