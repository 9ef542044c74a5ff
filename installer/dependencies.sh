# shellcheck shell=bash
# Installs what a build needs. Sourced by ./run and .ci/run; everything it says goes to standard error.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/priorscope

build_packages=(
    ninja-build pkgconf ccache mold
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev fonts-inter fonts-lmodern ffmpeg
    libopencv-core-dev libopencv-imgproc-dev libopencv-video-dev libvips-dev libraw-dev libtiff-dev libexiv2-dev
    libcli11-dev nlohmann-json3-dev libfmt-dev libhwy-dev libgtest-dev zlib1g-dev libyaml-cpp-dev
    libopenmpi-dev libcurl4-openssl-dev libarchive-dev ca-certificates procps dataset-fashion-mnist
)
# OpenBLAS rather than MKL: half the size, the same on Arm, and no libraries that load behind the linker's back.
cpu_packages=('libtorch>=2.13,<3=cpu_generic*' 'libopenblas=*=openmp*' 'libhwy>=1.4')
cuda_packages=('libtorch>=2.10,<3=cuda*' 'libhwy>=1.4')

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        say "This needs root, and there is no sudo. As root, run: $*"
        exit 1
    fi
}

install_packages() {
    have apt-get || return 0
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing with apt: ${missing[*]}"
    as_root apt-get update -qq >&2 || say "Some package lists could not be updated; trying with the others."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        explain_needs
}

explain_needs() {
    say "
Priorscope could not set itself up on this system. Install the development packages of these, then run again:
  GCC 16, CMake 4.4, Ninja, pkg-config
  LibTorch 1.13 or later (set LIBTORCH to its folder, or put micromamba on the path to have it fetched)
  Qt 6.4 (Widgets, Svg, PrintSupport, Test), QCustomPlot 2.1 for Qt 6
  OpenCV 4 (core, imgproc, video), libvips 8.14, LibRaw, libtiff 4.4, Exiv2
  Highway, fmt, CLI11, nlohmann-json, yaml-cpp, GoogleTest
  an MPI library, libcurl, libarchive, zlib
Debian 12's GCC and CMake are too old; conda-forge has both. Debian's names for the rest: ${build_packages[*]} libtorch-dev"
    exit 1
}

# Leaves a complete conda environment with the packages in the folder $1, or fails.
install_with_conda() {
    local manager prefix=$1
    for manager in micromamba mamba conda; do
        # The marker tells a complete environment from an interrupted one.
        if [[ ! -e $prefix/.complete ]] && have "$manager"; then
            say "Installing with $manager, into $prefix: ${*:2}"
            rm -rf "$prefix"
            "$manager" create -y -q -p "$prefix" --override-channels -c conda-forge "${@:2}" >&2 &&
                touch "$prefix/.complete"
        fi
    done
    [[ -e $prefix/.complete ]]
}

# Sets `libtorch` to the folder that the user names, else to conda-forge's, else to nothing for the distribution's.
install_libtorch() {
    libtorch=${LIBTORCH:-}
    [[ -z $libtorch ]] || return 0
    if nvidia-smi -L 2>/dev/null | grep -q '^GPU'; then
        libtorch=$cache/libtorch-cuda
        ! install_with_conda "$libtorch" "${cuda_packages[@]}" || return 0
        say "There is an NVIDIA GPU, but no CUDA LibTorch could be fetched, so this build uses the CPU."
        say "To use the GPU, put micromamba on the path or set LIBTORCH to a CUDA build, and run again."
    fi
    libtorch=$cache/libtorch
    ! install_with_conda "$libtorch" "${cpu_packages[@]}" || return 0
    libtorch=
    install_packages libtorch-dev libopenblas0-openmp
}

# Sets `samples` to a folder with scikit-image's photographs. Unpacking its package avoids installing Python's stack.
install_samples() {
    samples=$cache/samples
    [[ ! -e $samples/coffee.png ]] && have apt-get || return 0
    say "Fetching the sample photographs from the package python3-skimage, into $samples"
    local scratch
    scratch=$(mktemp -d)
    mkdir -p "$samples"
    (cd "$scratch" && apt-get download -qq python3-skimage 2>/dev/null && dpkg-deb -x ./*.deb . &&
        cp usr/lib/python3/dist-packages/skimage/data/*.{png,jpg} "$samples") ||
        say "They could not be fetched, so the only sample is the generated one."
    rm -rf "$scratch"
}
