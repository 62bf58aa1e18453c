# Copy to .github/workflows/. It expects batch's source in tools/batch, such as a
# submodule, and the program under test at ./my-solution.
name: Judge the solution
on: [push, pull_request]
permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/setup-go@v7
        with:
          go-version-file: tools/batch/go.mod
          cache-dependency-path: tools/batch/go.sum
      - run: go install -C tools/batch ./cmd/batch
      - run: mkdir -p tests
      - run: batch gen -n 100 --seed 1 -o tests/random.in
      - run: batch gen --all --distance 31 -o tests/deepest.in
      - run: batch validate -f boj11112 --max-boards 100 tests
      - run: batch check -f boj11112 tests --run ./my-solution --timeout 10s --github --junit report.xml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report.xml
