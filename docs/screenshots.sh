#!/usr/bin/env bash
# Drives the real window under Xvfb, and photographs each workspace: screenshots.sh [FOLDER [light|dark [SCALE]]]
# With no arguments it renews the manual's pictures.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
folder=${1:-$here} appearance=${2:-dark} scale=${3:-1}
programs=$(dirname "$here")/build/bin
# shellcheck source=installer/dependencies.sh
source "$here/../installer/dependencies.sh"

install_packages xvfb xdotool imagemagick ffmpeg
scratch=$(mktemp -d)
mkfifo "$scratch/display"
Xvfb -noreset -displayfd 3 -screen 0 $((1366 * scale))x$((768 * scale))x24 3>"$scratch/display" 2>/dev/null &
trap 'kill $(jobs -p); wait; rm -rf "$scratch"' EXIT
DISPLAY=:$(head -n 1 "$scratch/display")
export DISPLAY QT_SCALE_FACTOR=$scale XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data

mkdir -p "$folder" "$XDG_CONFIG_HOME/priorscope"
printf '[General]\nappearance=%s\n' "$([[ $appearance == dark ]] && echo 2 || echo 1)" >"$XDG_CONFIG_HOME/priorscope/priorscope.conf"

start() {
    [[ -z ${program:-} ]] || kill "$program"
    sleep 1
    rm -rf "$XDG_DATA_HOME"
    "$programs/priorscope" "$@" 2>/dev/null &
    program=$!
    window=$(timeout 30 xdotool search --sync --onlyvisible --class priorscope)
    xdotool windowmove "$window" 0 0 windowsize "$window" 100% 100% windowfocus "$window" sleep 2
}
click() { xdotool mousemove $(($1 * scale)) $(($2 * scale)) click 1 sleep 0.4; }
press() { xdotool key --delay 250 "$@"; }
choose_damage() { click 173 208 && xdotool type "$1" && press Return; }
# shoot NAME SECONDS_TO_WAIT
shoot() {
    xdotool mousemove $((1365 * scale)) 0 sleep "$2"
    import -window root -strip "$folder/$1.png"
}

start
shoot restore 4
press Escape
click 83 692
shoot analyse 12
press Escape ctrl+d
shoot depth 2
press ctrl+l Next Next Next Next Next Next Next
shoot learn 5
press ctrl+t
xdotool sleep 2
click 88 726
shoot train $(($# == 0 ? 150 : 20))
(($# == 0)) || exit 0

start
choose_damage Missing
xdotool mousemove 1365 0
ffmpeg -v error -y -f x11grab -draw_mouse 0 -framerate 2 -t 18 -i "$DISPLAY" -vf setpts=PTS/3,scale=1024:-1 -r 6 -loop 0 -quality 60 "$folder/restoring.webp"

"$programs/priorscope-cli" degrade "$programs/../share/priorscope/samples/astronaut.png" "$scratch/shaken.png" --task deblur
start "$scratch/shaken.png"
choose_damage Blur
shoot deblur 35
