#!/usr/bin/env bash
# Runs every priorscope-cli line in the README and the docs, on small files with the names that they use:
# docs_test.sh SOURCE_FOLDER PROGRAM_FOLDER
set -euo pipefail
source=$1 programs=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME=$scratch/data PATH=$programs:$PATH
mkdir -p "$scratch/given"/{photos,bsd68,bsds500/val,build} "$XDG_DATA_HOME/priorscope/datasets/bsds500"
cd "$scratch/given"

quietly() { priorscope-cli "$@" >/dev/null 2>&1; }
ln -s "$programs" build/bin
ln -s "$source/resources" resources
quietly sample clean.png --prior fashion-mu0 --steps 40 --count 9
quietly sample seven.png --prior mnist-mu0 --steps 0 --count 1
quietly degrade clean.png noisy.png
quietly degrade clean.png shaken.jpg --task deblur --blur-size 7 --kernel-out shake.png
quietly degrade clean.png shaken.jpg --task deblur --blur-size 7 --kernel-out lai16-1.npy
for name in noisy.jpg high-iso.jpg scan.tif stack.tif depth.png colour.png frame1.png frame2.png {photos,bsd68,bsds500/val}/a.png; do
    quietly degrade clean.png "$name" --sigma 5
done
for list in cbsd68 val-landscape eight; do echo a >$list.txt; done
cp photos/a.png "$XDG_DATA_HOME/priorscope/datasets/bsds500"

cp "$source/tests/data/version-1.priorscope" work.priorscope
# shellcheck disable=SC2016
sed -n '/^```yaml$/,/^```$/{/^```/!p}' "$source/docs/lessons.md" >mine.yaml
"$programs/write-script" mine.pt

count=0
while IFS= read -r line; do
    # The same command, cut short and kept on this machine.
    line=${line/--host a:2,b:2 /}
    [[ $line != *' train '* ]] || line+=' --steps 2 --patch 16 --chain-steps 3'
    [[ $line != *' sample '* ]] || line+=' --steps 3'
    [[ $line != *' posterior '* ]] || line+=' --count 2 --steps 2'
    [[ $line != *' evaluate '* ]] || line+=' --crop 32'
    # A line may use what the one before it wrote, but not what it overwrote.
    cp -aT "$scratch/given" "$scratch/work"
    rm -f "$scratch"/work/mine.safetensors
    echo "$line"
    (cd "$scratch/work" && bash -c "$line" </dev/null >/dev/null)
    count=$((count + 1))
done < <(cat "$source/README.md" "$source"/docs/*.md | grep -E '^(build/bin/|mpiexec .* )?priorscope-cli ' | awk '!seen[$0]++')
((count > 20))
