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
      - run: batch gen --suite tests -f boj11112
      - run: batch check -f boj11112 tests --run ./my-solution --timeout 10s --memory-limit 256M --shrink small.in --github --junit report.xml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: |
            report.xml
            small.in
