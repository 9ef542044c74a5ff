#!/usr/bin/env bash
# Tries the packages in build/packages, each in a clean Debian 12 with no compiler and no network, as the user nobody.
# It needs root, and leaves a screenshot of each beside the packages.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=installer/dependencies.sh
source "$here/dependencies.sh"

install_packages mmdebstrap xvfb
packages=$(dirname "$here")/build/packages
scratch=$(mktemp -d)
chmod 755 "$scratch"
Xvfb -noreset -displayfd 3 -screen 0 1366x768x24 -fbdir "$scratch" -ac 3>"$scratch/display" 2>/dev/null &
server=$!
trap 'kill $server; rm -rf --one-file-system "$scratch"' EXIT

# try ROOT NAME FOLDER_OF_THE_PROGRAMS
try() {
    local system=$1 name=$2 bin=$3
    if compgen -G "$system/usr/bin/*cc" || compgen -G "$system/usr/bin/*++"; then
        say "The clean root has a compiler."
        exit 1
    fi
    cat >"$system/try.sh" <<END
set -eu
mkdir /tmp/home && cd /tmp/home
$bin/priorscope-cli degrade $bin/../share/priorscope/samples/chelsea.png noisy.bmp
$bin/priorscope-cli restore noisy.bmp clean.avif --reference $bin/../share/priorscope/samples/chelsea.png
$bin/priorscope --benchmark noisy.bmp >benchmark.json
grep seconds_to_picture benchmark.json
timeout 6 $bin/priorscope noisy.bmp &
sleep 5 && cp /screen/Xvfb_screen0 screen.xwd
END
    mkdir -p "$system/screen" "$system/tmp/.X11-unix"
    # shellcheck disable=SC2016
    unshare --mount --net --pid --fork sh -ec '
        mount -t proc proc "$1/proc"
        mount --rbind /dev "$1/dev"
        mount --bind /tmp/.X11-unix "$1/tmp/.X11-unix"
        mount --bind "$2" "$1/screen"
        env -i PATH=/usr/bin:/bin:/usr/sbin HOME=/tmp/home "DISPLAY=:$(cat "$2/display")" chroot --userspec=nobody:nogroup "$1" sh /try.sh
    ' sh "$system" "$scratch"
    cp "$system/tmp/home/screen.xwd" "$packages/$name.xwd"
    say "The $name package works."
}

# From the sources that this machine's apt has.
# shellcheck disable=SC2016
sources=$(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' 'Codename: bookworm' | sort -u)
mmdebstrap --quiet --variant=apt --aptopt=<(cat /etc/apt/apt.conf.d/*prox* 2>/dev/null || true) bookworm "$scratch/root" "$sources"
cp -a "$scratch/root" "$scratch/bare"

mkdir -p "$scratch/bare/opt"
tar -xf "$packages"/priorscope-*.tar.xz -C "$scratch/bare/opt" --strip-components=1
try "$scratch/bare" portable /opt/bin

cp "$packages"/priorscope_*.deb "$scratch/root/priorscope.deb"
chroot "$scratch/root" sh -c 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /priorscope.deb' >/dev/null
try "$scratch/root" deb /usr/bin
