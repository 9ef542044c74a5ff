#!/bin/sh
# Starts the program of this script's name in the portable package, with the plug-ins and data that lie beside it.
self=$(readlink -f "$0")
root=${self%/bin/*}
export QT_PLUGIN_PATH="$root/lib/qt" VIPSHOME="$root" MAGICK_CODER_MODULE_PATH="$root/lib/magick"
export FONTCONFIG_FILE="$root/share/priorscope/fonts/fonts.conf"
[ -d /usr/share/X11/xkb ] || export XKB_CONFIG_ROOT="$root/share/xkb"
exec "$root/libexec/${self##*/}" "$@"
