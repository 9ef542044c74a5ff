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

for program in moved/bin/*; do
    if ldd "$program" | grep '=>' | grep -vE "=> (/usr)?/lib(64)?/|=> $scratch/moved/"; then
        echo "$program needs the libraries above, which are outside the installed tree."
        exit 1
    fi
done
moved/bin/priorscope-cli demo result.png
test -s result.png
QT_QPA_PLATFORM=offscreen moved/bin/priorscope --version

"$cmake" -S "$source/examples/regulariser" -B example -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/moved" >/dev/null
"$cmake" --build example
moved/bin/priorscope-cli sample clean.png --prior fashion-mu0 --steps 60 --count 4
moved/bin/priorscope-cli degrade clean.png noisy.png --sigma 25
example/charbonnier
score() { moved/bin/priorscope-cli restore "$1" same.npy --prior inverse --sigma 1 --reference clean.png --json | grep -oP '"psnr":\K\d+' | head -n 1; }
(($(score restored.png) > $(score noisy.png)))
