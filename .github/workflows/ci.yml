name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: bash .ci/run
      - uses: ./.github/actions/dralint
        with:
          paths: fixtures/tour/training
          sarif-file: dralint.sarif
