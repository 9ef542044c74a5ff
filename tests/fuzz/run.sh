#!/usr/bin/env bash
# Fuzzes parsers, by default all of them: run.sh FUZZER LIBFUZZER_OPTION [PARSER...]
# The option ends each run, as -runs=20000 or -max_total_time=600 does.
set -euo pipefail
fuzzer=$1 extent=$2
shift 2
(($# > 0)) || set -- safetensors pth npy flo pfm netpbm idx table workspace
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$scratch"' EXIT

for parser in "$@"; do
    mkdir "$scratch/$parser"
    # LibTorch is not built with the sanitizer, and keeps its registries until the end.
    if ! PARSER=$parser SEEDS=$scratch/$parser TMPDIR=$scratch OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 \
        "$fuzzer" -seed=1 -timeout=10 -max_len=4096 "$extent" "$scratch/$parser" 2>"$scratch/log"; then
        tail -n 60 "$scratch/log"
        exit 1
    fi
    echo "$parser: $(grep '^Done' "$scratch/log")"
done
