#!/usr/bin/env bash
# Runs clang-tidy on each unit of the build whose name matches a pattern, by default on all: tidy.sh [PATTERN]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

mapfile -t library < <(sed 's/^/--extra-arg=/' build/clang-library-flags)

# Largest first, so that the cores finish together.
grep -oP '"file": "\K[^"]+' build/compile_commands.json | grep -vE '_autogen/|/qrc_|/unity_folder_|(fuzz-parsers|jobs-tests).dir' | sort -u | grep -E "${1:-.}" |
    xargs -d '\n' ls -S | xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy-22 -p build --quiet --config-file=.clang-tidy \
    --extra-arg=-Wno-unknown-warning-option "${library[@]}"
