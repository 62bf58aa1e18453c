# Copy to .gitlab-ci.yml. It expects batch's source in tools/batch, such as a
# submodule, and the program under test at ./my-solution.
judge:
  image: golang:1.26
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - go install -C tools/batch ./cmd/batch
    - batch gen -n 1000000 --seed 7 -o big.in
    - batch validate -f boj11112 big.in
    - batch check big.in --run ./my-solution --timeout 60s --junit report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
