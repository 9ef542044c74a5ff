#!/usr/bin/env bash
# An installed tree works after it has been moved, and takes no library from outside itself and the system. The
# example builds against it.
set -euo pipefail
cmake=$1 build=$2 source=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$cmake" --install "$build" --prefix "$scratch/installed" >/dev/null
mv "$scratch/installed" "$scratch/moved"
cd "$scratch"

/sbin/ldconfig -p | grep -oP '=> /.*/' | sort -u >system-libraries
for program in moved/bin/*; do
    if ldd "$program" | grep '=>' | grep -vF -e "=> $scratch/moved/" -f system-libraries; then
        echo "$program needs the libraries above, which are outside the installed tree."
        exit 1
    fi
done
if [[ -e moved/lib/priorscope/libopenblas.so.0 ]]; then
    LD_DEBUG=bindings LD_BIND_NOW=1 QT_QPA_PLATFORM=offscreen moved/bin/priorscope --version 2>&1 |
        grep "libtorch_cpu.*.sgemm_'" | grep "to $scratch/moved/"
fi
moved/bin/priorscope-cli demo result.png
test -s result.png
QT_QPA_PLATFORM=offscreen moved/bin/priorscope --version

"$cmake" -S "$source/examples/regulariser" -B example -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/moved" >/dev/null
"$cmake" --build example
cp result.png clean.png
moved/bin/priorscope-cli degrade clean.png noisy.png --sigma 25
example/charbonnier
score() { moved/bin/priorscope-cli restore "$1" same.npy --prior inverse --sigma 1 --reference clean.png --json | grep -oP '"psnr":\K\d+' | head -n 1; }
(($(score restored.png) > $(score noisy.png)))
