# Grades the demo's made-up class on three systems. It has not been run on GitHub yet.
name: Demo

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  demo:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install .
      - run: rocteach demo "$RUNNER_TEMP/demo"

      # The demo needs no sandbox. The same hand-ins, graded as a real class, do.
      - name: Forget the automatic grades
        working-directory: ${{ runner.temp }}/demo
        run: |
          rm -r .rocteach/cache
          cp marks/stage1.csv ../demo-marks.csv
      - name: The sandbox passes its probe
        if: runner.os != 'Windows'
        working-directory: ${{ runner.temp }}/demo
        run: rocteach grade stage1
      - name: Windows stops, and goes on with consent
        if: runner.os == 'Windows'
        working-directory: ${{ runner.temp }}/demo
        run: |
          if rocteach grade stage1 > ../said.txt 2>&1; then exit 1; fi
          grep WSL ../said.txt
          rocteach grade stage1 --no-sandbox
      - name: The marks are the same
        working-directory: ${{ runner.temp }}/demo
        run: diff ../demo-marks.csv marks/stage1.csv
