#!/usr/bin/env bash
# Builds Priorscope, and writes a .deb and a portable archive into build/packages. It runs on Debian 12.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(dirname "$here")
# shellcheck source=installer/dependencies.sh
source "$here/dependencies.sh"

install_packages dpkg-dev xz-utils patchelf xkb-data fonts-dejavu-core
"$root/run" build
install_libtorch
version=$("$root/build/bin/priorscope-cli" --version)
system_libraries=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
packages=$root/build/packages
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
mkdir -p "$packages"

# A manual page from what a program says of itself: write_manual TREE NAME SUMMARY [COMMAND...]
write_manual() {
    local tree=$1 name=$2 summary=$3 command
    verbatim() { echo .nf && sed -e 's/\\/\\e/g' -e "s/^[.']/\\\\\&&/" -e "s|$tree/bin/||" && echo .fi; }
    {
        printf '.TH %s 1 "" "Priorscope %s"\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n' "${name^^}" "$version" "$name" "$summary"
        QT_QPA_PLATFORM=offscreen "$tree/bin/$name" --help 2>/dev/null | verbatim
        for command in "${@:4}"; do
            echo ".SH ${command^^}"
            "$tree/bin/$name" "$command" --help | verbatim
        done
        printf '.SH SEE ALSO\nThe manual, in share/doc/priorscope.\n'
    } | gzip -9n | install -Dm644 /dev/stdin "$tree/share/man/man1/$name.1.gz"
}

# The licence of the Debian package that has each file: copy_debian_licences TREE FILE...
copy_debian_licences() {
    local tree=$1 package file
    for file in "${@:2}"; do
        file=$(readlink -f "$file")
        printf '%s\n' "$file" "${file#/usr}"
    done | { xargs -d '\n' dpkg -S 2>/dev/null || true; } | grep -v '^diversion' | cut -d: -f1 | sort -u | while read -r package; do
        install -Dm644 "/usr/share/doc/$package/copyright" "$tree/share/doc/priorscope/licences/$package/copyright"
    done
}

copy_conda_licences() {
    local tree=$1 library record unpacked
    for library in "$tree"/lib/priorscope/*; do
        grep -lF "\"lib/${library##*/}\"" "$libtorch"/conda-meta/*.json || true
    done | sort -u | while read -r record; do
        local folder
        folder=$tree/share/doc/priorscope/licences/$(basename "$record" .json)
        unpacked=$(grep -m 1 -oP '"extracted_package_dir": "\K[^"]+' "$record")
        grep -m 1 -oP '"license": "\K[^"]+' "$record" | install -Dm644 /dev/stdin "$folder/SPDX"
        [[ ! -d $unpacked/info/licenses ]] || cp -r "$unpacked/info/licenses/." "$folder"
    done
}

stage_common() {
    local tree=$1 commands
    cmake --install "$root/build" --prefix "$tree" --component Unspecified --strip >/dev/null
    mapfile -t commands < <("$tree/bin/priorscope-cli" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]\+\) .*/\1/p')
    write_manual "$tree" priorscope "restore pictures with learned energy priors"
    write_manual "$tree" priorscope-cli "restore, analyse and train from the command line" "${commands[@]}"
    # These are compiled in, or copied as data.
    copy_debian_licences "$tree" /usr/include/{CLI/CLI.hpp,nlohmann/json.hpp} "$system_libraries/libopencv_video.a" \
        /usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf
    [[ ! -d $libtorch/conda-meta ]] || copy_conda_licences "$tree"
    install -Dm644 "$here/samples.md" "$tree/share/doc/priorscope/licences/samples.md"
    cp "$root/LICENSE" "$tree/share/doc/priorscope/copyright"
}

make_deb() {
    local tree=$stage/deb needs
    mkdir -p "$tree/DEBIAN" "$stage/debian"
    cp -a "$stage/common" "$tree/usr"
    touch "$stage/debian/control"
    needs=$(cd "$stage" && dpkg-shlibdeps -O --ignore-missing-info -l"$tree/usr/lib/priorscope" "$tree"/usr/bin/* 2>/dev/null)
    cat >"$tree/DEBIAN/control" <<END
Package: priorscope
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The Priorscope developers <priorscope@localhost>
Section: graphics
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${needs#*=}, qt6-qpa-plugins, fonts-inter, fonts-dejavu-core
Recommends: ffmpeg
Description: restore pictures with learned energy priors
 Priorscope removes noise, blur, dust and holes, and shows each iteration. It
 also analyses and trains priors, and has live lessons on the methods.
END
    dpkg-deb --root-owner-group -Zzstd -z12 --build "$tree" "$packages/priorscope_${version}_$(dpkg --print-architecture).deb" >&2
}

# Everything but the C library comes along.
make_portable() {
    local name tree file libraries plugins
    name=priorscope-$version-linux-$(uname -m)
    tree=$stage/$name
    mv "$stage/common" "$tree"
    mv "$tree/bin" "$tree/libexec"
    for file in priorscope priorscope-cli; do
        install -D "$here/launcher.sh" "$tree/bin/$file"
        # The older kind of search path, which the libraries and plug-ins inherit.
        # shellcheck disable=SC2016
        patchelf --force-rpath --set-rpath '$ORIGIN/../lib/priorscope' "$tree/libexec/$file"
    done

    plugins=("$system_libraries"/qt6/plugins/{platforms/libq{xcb,offscreen},imageformats/libqsvg,iconengines/libqsvgicon}.so)
    for file in "${plugins[@]}"; do
        install -Dm644 "$file" "$tree/lib/qt/${file#*/plugins/}"
    done
    for file in "$system_libraries"/vips-modules-*/vips-{heif,jxl,magick}.so; do
        install -Dm644 "$file" "$tree/${file#/usr/lib/}" # where libvips looks, below VIPSHOME
        plugins+=("$file")
    done
    install -Dm644 -t "$tree/lib/magick" "$system_libraries"/ImageMagick-*/modules-Q16/coders/{bmp,magick}.{so,la} # it finds the folder by the second
    local fonts=(/usr/share/fonts/opentype/inter/Inter-{Regular,Italic,SemiBold,Bold}.otf /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)
    install -Dm644 -t "$tree/share/priorscope/fonts" "${fonts[@]}" "$here/fonts.conf"
    cp -rL /usr/share/X11/xkb "$tree/share/xkb"

    mapfile -t libraries < <(ldd "$tree"/libexec/* "${plugins[@]}" | grep -oP '=> \K/\S+' | grep -vF "$tree/" | sort -u |
        grep -vE '/lib(c|m|dl|rt|pthread|resolv|util|mvec|anl)\.so')
    cp -nL "${libraries[@]}" "$tree/lib/priorscope" || true
    # Those with a search path of their own would not look beside themselves.
    # shellcheck disable=SC2016
    find "$tree/lib" -type f -name '*.so*' -exec sh -c '[ -z "$(patchelf --print-rpath "$1")" ] || patchelf --remove-rpath "$1"' sh {} \;
    copy_debian_licences "$tree" "${libraries[@]}" "${fonts[@]}" /usr/share/X11/xkb/rules/evdev
    cp -rL /usr/share/common-licenses "$tree/share/doc/priorscope/licences"
    tar -C "$stage" --owner=0 --group=0 -c "$name" | xz -2 -T0 >"$packages/$name.tar.xz"
}

stage_common "$stage/common"
make_deb
make_portable
du -h --apparent-size "$packages"/*
