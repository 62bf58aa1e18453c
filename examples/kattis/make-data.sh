#!/bin/sh
# Writes the secret tests and every answer. Run it in this folder.
set -eu
mkdir -p data/secret
batch gen -n 100 --seed 1 -o data/secret/random.in
batch gen -n 100 --seed 2 --unsolvable -o data/secret/impossible.in
batch gen --all --distance 0..3 -o data/secret/near.in
batch gen --all --distance 31 -o data/secret/deepest.in
for group in data/sample data/secret; do
  batch solve -q -f boj11112 --output-dir "$group" "$group"/*.in
done
