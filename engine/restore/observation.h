#pragma once

#include "engine/base/area.h"
#include "engine/restore/development.h"
#include "engine/restore/noise_model.h"

#include <cstdint>

namespace priorscope {

enum class Task : std::uint8_t { Denoise, Impulse, Inpaint, Deblur, Upscale, Demosaic };
constexpr auto enumNames(Task /*tag*/)
{
    return std::to_array<std::string_view>({"denoise", "impulse", "inpaint", "deblur", "upscale", "demosaic"});
}

/// Whether the noise is estimated when it is not given. The other tasks then take their data as exact.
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

inline constexpr OptionInfo sigmaInfo{"sigma", "The noise's standard deviation, on the 0..255 scale.", 0, 1e9};
inline constexpr OptionInfo peakInfo{"peak", "Of poisson noise: the photons that make white.", 1e-6, 1e9};

inline constexpr OptionInfo blackInfo{"black", "Of poisson noise with a peak: the intensity of no photons. Default: 0.",
                                      -1e30, 1e30};

/// A damaged picture, and what is known about its damage. diagnosed() estimates the rest.
struct Observation {
    Image image;
    Task task = Task::Denoise;
    std::optional<double> sigma{}; ///< Of the noise, 0..255. For poisson noise, of its Gaussian part.
    Image mask{};   ///< 1 where a value is missing. One channel, or one for each. Any task but upscaling takes one.
    Image kernel{}; ///< For deblurring: one channel that sums to 1.
    Boundary boundary = Boundary::Unknown;
    int factor = 2; ///< For upscaling.
    /// For demosaicing. The image is grey, or has each value in its channel.
    BayerPattern pattern = BayerPattern::Rggb;
    std::optional<NoiseModel> noise{};
    std::optional<double> peak{};
    double black = 0;                         ///< The intensity at which no photon was counted.
    std::optional<int> longestBlur{};         ///< In pixels, for estimating a kernel.
    std::optional<Development> development{}; ///< Set if the image is a camera's raw mosaic.
    std::optional<ValueRange> range{};        ///< What is black and white. Default: naturalRange().

    /// Whether all but the images are equal, and those are copies of each other.
    [[nodiscard]] bool isSame(const Observation& other) const;
};

/// Denoising around a mask is inpainting with noise.
inline Task solvedAs(const Observation& observation)
{
    return observation.task == Task::Denoise && !observation.mask.empty() ? Task::Inpaint : observation.task;
}

Shape restoredShape(const Observation& observation);

/// How many pixels of the restored picture lie along one of the observed.
inline int enlargementOf(const Observation& observation)
{
    return observation.task == Task::Upscale ? observation.factor : 1;
}

/// The damaged picture in that shape: with large pixels for upscaling, each value in its colour for a mosaic, and
/// roughly developed for a raw file.
Image preview(const Observation& observation);

/// Each value of a mosaic in the channel of its colour, and zero in the others.
Image spreadMosaic(const Observation& observation);

/// As a mask for inpainting: 1 where the sensor does not see a colour.
Image bayerMask(BayerPattern pattern, int height, int width);

/// Throws an Error if a mask is needed and absent, or a mask, kernel or number does not fit.
void requireFitting(const Observation& observation);
/// The same, and if a pixel is not a number.
void requireConsistent(const Observation& observation);

/// A part of an observation, whose borders are then unknown to a blur. For a mosaic its corner must be even.
Observation crop(Observation observation, const Area& area);

/// Marks as missing the values that are brighter than half of the brightest, so 0/1 and 0/255 both work.
Image binaryMask(const Image& drawing);

/// A grey copy that sums to 1.
Image normalisedKernel(const Image& drawing);

} // namespace priorscope
