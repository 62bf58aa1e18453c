# Copy to .gitlab-ci.yml. It expects batch's source in tools/batch, such as a
# submodule, and the program under test at ./my-solution.
judge:
  image: golang:1.26
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - go install -C tools/batch ./cmd/batch
    - batch gen --suite tests -f boj11112
    - batch check -f boj11112 tests --run ./my-solution --timeout 10s --memory-limit 256M --shrink small.in --junit report.xml
  artifacts:
    when: always
    paths:
      - small.in
    reports:
      junit: report.xml
