name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: '>=20.19'
      - name: Tests
        run: npm test
      - name: Lint
        if: ${{ !cancelled() }}
        run: npm run lint
      - name: Types
        if: ${{ !cancelled() }}
        run: npm run typecheck

  windows:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: '>=20.19'
      - run: npm run build
      - name: Self-test
        run: node dist/terminator.cjs doctor --self-test
      - name: Tests
        if: ${{ !cancelled() }}
        run: npm test

  macos:
    strategy:
      fail-fast: false
      matrix:
        # Apple silicon, and Intel, for which isolated-vm has no ready build.
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: '>=20.19'
      - run: npm run build
      - name: Self-test
        run: node dist/terminator.cjs doctor --self-test
      - name: Calculator example
        if: ${{ !cancelled() }}
        run: npm start
      - name: Tests
        if: ${{ !cancelled() }}
        run: npm test
