name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: node:20-bookworm
      # The tests mount small disks, make network namespaces and trace processes. They also need an init to reap orphans.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          # A test builds the first release from its commit.
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Give the checkout to root, since git refuses another user's
        run: chown -R root:root .
      - run: .ci/run
