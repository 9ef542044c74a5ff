#pragma once

#include "engine/base/image.h"
#include "engine/base/options.h"

#include <cstdint>

namespace priorscope {

enum class Task : std::uint8_t { Denoise, Impulse, Inpaint, Deblur, Upscale, Demosaic };
constexpr auto enumNames(Task /*tag*/)
{
    return std::to_array<std::string_view>({"denoise", "impulse", "inpaint", "deblur", "upscale", "demosaic"});
}

/// Holes, impulses and a mosaic would be read as noise, and so would the fine detail of a small picture.
constexpr bool canEstimateNoise(Task task)
{
    return task == Task::Denoise || task == Task::Deblur;
}

/// What a blur saw beyond the picture's borders.
enum class Boundary : std::uint8_t { Unknown, Periodic };
constexpr auto enumNames(Boundary /*tag*/)
{
    return std::to_array<std::string_view>({"unknown", "periodic"});
}

/// The colours of a sensor's top left four pixels, row by row.
enum class BayerPattern : std::uint8_t { Rggb, Bggr, Grbg, Gbrg };

constexpr auto enumNames(BayerPattern /*tag*/)
{
    return std::to_array<std::string_view>({"rggb", "bggr", "grbg", "gbrg"});
}

inline constexpr OptionInfo factorInfo{"factor", "By how much the picture is smaller. Default: 2.", 2, 4};

/// A damaged picture, and what is known about its damage.
struct Observation {
    Image image;
    Task task = Task::Denoise;
    std::optional<double> sigma{}; ///< Of the Gaussian noise, 0..255, if it is known.
    Image mask{};                  ///< For inpainting: 1 where a value is missing. One channel, or one for each.
    Image kernel{};                ///< For deblurring: one channel that sums to 1.
    Boundary boundary = Boundary::Unknown;
    int factor = 2; ///< For upscaling.
    BayerPattern pattern =
        BayerPattern::Rggb; ///< For demosaicing. The image is grey, or has each value in its channel.
};

Shape restoredShape(const Observation& observation);

/// The damaged picture in that shape: with large pixels for upscaling, and each value in its colour for a mosaic.
Image preview(const Observation& observation);

/// As a mask for inpainting: 1 where the sensor does not see a colour.
Image bayerMask(BayerPattern pattern, int height, int width);

/// Throws an Error if the mask or the kernel is absent or does not fit, or a pixel is not a number.
void requireConsistent(const Observation& observation);

/// As given, or else estimated where the task allows it, or else 0.
double noiseLevelOf(const Observation& observation);

/// The part of an observation at (`top`, `left`), whose borders are then unknown to a blur. For a mosaic
/// both must be even.
Observation crop(Observation observation, int top, int left, int height, int width);

/// Marks as missing the values that are brighter than half of the brightest, so 0/1 and 0/255 both work.
Image binaryMask(const Image& drawing);

/// A grey copy that sums to 1.
Image normalisedKernel(const Image& drawing);

} // namespace priorscope
