name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  TURBO_TELEMETRY_DISABLED: "1"

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - name: Run Claude Code and Codex against a mock model
        if: matrix.node == 24 && github.event_name == 'workflow_dispatch'
        run: npx -y pnpm@10.34.11 test:hosts

  # Many tests need bubblewrap or GNU tools. Elsewhere the servers are built and started, and the portable tests run.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      - run: npx -y pnpm@10.34.11 bootstrap
      - name: Check the set-up, and print what confinement proves on this machine
        env:
          DEEPSEEK_API_KEY: sk-fake-for-ci
          DEEPSEEK_MCP_BASE_URL: http://127.0.0.1:9
          DS_BASE_URL: http://127.0.0.1:9
        run: |
          node apps/repo-worker/dist/main.js --check
          node apps/search/dist/main.js --check
      - name: Run the portable tests
        run: >-
          npx -y pnpm@10.34.11 exec vitest run packages/agent-loop packages/deepseek-sim packages/provider-deepseek
          packages/agent-sandbox/test/portable
      - name: Run commands under the real Seatbelt
        if: runner.os == 'macOS'
        run: npx -y pnpm@10.34.11 exec vitest run packages/confinement/test/{flat,layer,mirror,network,systems}
