#!/bin/sh
# Writes the secret tests and every answer, and gives each validator a copy of batch.
# Run it in this folder. BATCH names a static build for the judge's system, such as
# one from make dist; the default is the batch on your PATH.
set -eu
for validator in input_validators/batch output_validators/batch; do
  cp "${BATCH:-$(command -v batch)}" "$validator/batch"
done
batch gen --suite data/secret -f boj11112
batch solve -q -f boj11112 data --output-dir data --update
