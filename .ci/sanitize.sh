#!/usr/bin/env bash
# Builds everything again with AddressSanitizer and UndefinedBehaviorSanitizer, and runs the tests, with any options
# for ctest. It takes too long to be a part of .ci/run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=installer/dependencies.sh
source installer/dependencies.sh

install_packages "${build_packages[@]}"
install_libtorch
install_samples
cmake -B build/sanitized -G Ninja "-DCMAKE_PREFIX_PATH=$libtorch" "-DPRIORSCOPE_SAMPLE_DIR=$samples" \
    -DPRIORSCOPE_SANITIZE=address,undefined "-DCMAKE_CXX_FLAGS_RELEASE=-O1" -DCMAKE_LINKER_TYPE=MOLD >/dev/null
cmake --build build/sanitized --parallel "$(nproc)"
# LibTorch, Qt and GLib keep their registries until the end. An installed tree would lack the sanitizer's library.
ASAN_OPTIONS=detect_leaks=0 ctest --test-dir build/sanitized --output-on-failure -E '^Install' "$@"
