name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    env:
      VEILBENCH_SOURCES: ${{ github.workspace }}/out/cache/veilbench/sources
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints*.txt
      - name: Install torch's CPU build, which is gigabytes smaller than the default
        run: |
          python -m venv .venv
          .venv/bin/pip install -c constraints.txt --no-deps torch --index-url https://download.pytorch.org/whl/cpu
      - uses: actions/cache@v4
        with:
          path: out/cache/veilbench/sources
          key: sources-${{ hashFiles('veilbench/builders/sources.toml') }}
      - name: Download the pinned sources, so that the real corpora are built and tested
        run: |
          make .venv/.dev
          XDG_CACHE_HOME="$PWD/out/cache" VEILBENCH_SOURCES= .venv/bin/python -c \
            'from veilbench.builders.sources import SOURCES, fetch; list(map(fetch, SOURCES))'
      - run: bash .ci/run
