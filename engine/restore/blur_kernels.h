#pragma once

#include "engine/base/image.h"
#include "engine/base/options.h"

#include <complex>
#include <cstdint>

namespace priorscope {

enum class BlurShape : std::uint8_t { Shake, Gaussian, Disc, Motion };
constexpr auto enumNames(BlurShape /*tag*/)
{
    return std::to_array<std::string_view>({"shake", "gaussian", "disc", "motion"});
}

/// A normalised kernel about `size` pixels across, with its centre of mass in the middle. A shake is a random smooth
/// path, which `seed` picks. A motion is a straight one, at `angle` degrees anticlockwise from the horizontal.
Image makeKernel(BlurShape shape, double size, std::uint64_t seed = 0, double angle = 0);

/// Corners of a line, in pixels to the right of and below a kernel's centre.
using Stroke = std::vector<std::complex<double>>;

/// `kernel`, which may be black, with a stroke added that is as bright as what is there. Not normalised.
Image withStroke(const Image& kernel, const Stroke& stroke);
/// `kernel` made black along a stroke. Not normalised.
Image withoutStroke(const Image& kernel, const Stroke& stroke);

/// `kernel` in the middle of a black square of at least `side`.
Image paddedKernel(const Image& kernel, int side);
/// Normalised, and cut to the least size that has its centre of mass in the middle, so that it moves nothing.
Image centredKernel(const Image& kernel);

inline constexpr int defaultBeadSize = 41;

/// The kernel that a bead or star near (`x`, `y`) shows, at most `size` across.
Image kernelOfBead(const Image& picture, int x, int y, int size);

} // namespace priorscope
