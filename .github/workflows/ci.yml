name: CI
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    name: Python ${{ matrix.python }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.15"]
        include:
          - python: "3.10"
            helm: v3.19.0
          - python: "3.15"
            helm: v4.2.0
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: azure/setup-helm@v4
        with:
          version: ${{ matrix.helm }}
      - name: Fail without helm, which would only skip the tests of charts
        run: helm version
      - run: python scripts/dev.py pytest --numprocesses auto -rfEs

  conformance:
    name: Lint, tests and conformance
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run
        env:
          # Each run of pytest replaces this file, and the conformance suite is the last.
          PYTEST_ADDOPTS: --junitxml=${{ runner.temp }}/last-run.xml
      - name: Fail unless the whole conformance suite ran
        run: |
          if ! grep --quiet 'classname="tests\.conformance\.' "$RUNNER_TEMP/last-run.xml"; then
            echo "::error::The conformance suite did not run."
            exit 1
          fi
          if grep --only-matching '<skipped [^>]*>' "$RUNNER_TEMP/last-run.xml"; then
            echo "::error::A conformance test was skipped."
            exit 1
          fi

  action:
    name: The action on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    strategy:
      matrix:
        system: [ubuntu-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/dralint
        with:
          paths: fixtures/tour/training
          sarif-file: reports/dralint.sarif
          usage: "true"
      - run: test -s reports/dralint.sarif
