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
"$programs/priorscope" 2>/dev/null &
window=$(timeout 30 xdotool search --sync --onlyvisible --class priorscope)
xdotool windowmove "$window" 0 0 windowsize "$window" 100% 100% windowfocus "$window"

click() { xdotool mousemove $(($1 * scale)) $(($2 * scale)) click 1 sleep 0.4; }
press() { xdotool key --delay 250 "$@"; }
# shoot NAME SECONDS_TO_WAIT
shoot() {
    xdotool mousemove $((1365 * scale)) 0 sleep "$2"
    import -window root -strip "$folder/$1.png"
}

shoot restore 3
press ctrl+e
shoot analyse 4
press ctrl+t
shoot train 1
press ctrl+d
shoot depth 2
press ctrl+l
shoot learn 3
