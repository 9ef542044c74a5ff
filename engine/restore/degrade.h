#pragma once

#include "engine/restore/blur_kernels.h"
#include "engine/restore/observation.h"

namespace priorscope {

enum class MissingPattern : std::uint8_t { Pixels, Rows, Holes, Scratches };
constexpr auto enumNames(MissingPattern /*tag*/)
{
    return std::to_array<std::string_view>({"pixels", "rows", "holes", "scratches"});
}

/// How to damage a picture at random. A task ignores the settings of the others.
struct DamageOptions {
    std::optional<double> probability;
    MissingPattern missing = MissingPattern::Pixels;
    bool perChannel = false;
    BlurShape blur = BlurShape::Shake;
    double blurSize = 19;
    std::uint64_t seed = 0;
    double blurAngle = 0;

    bool operator==(const DamageOptions&) const = default;
};

void describe(auto&& visit, DamageOptions& o)
{
    visit(o.probability, OptionInfo{"probability",
                                    "The share that is damaged. Default: 0.5 for pixels and rows, 0.1 for holes and "
                                    "scratches, 0.2 for impulse.",
                                    0, 0.99});
    visit(o.missing, OptionInfo{"missing", "What goes missing."});
    visit(o.perChannel, OptionInfo{"per-channel", "Damage each colour channel on its own.", 0, 1});
    visit(o.blur, OptionInfo{"blur", "The kernel to generate, if none is given."});
    visit(o.blurSize, OptionInfo{"blur-size", "The width of the generated kernel, in pixels.", 1, 151});
    visit(o.blurAngle,
          OptionInfo{"blur-angle", "Of a motion, in degrees anticlockwise from the horizontal.", -360, 360});
    visit(o.seed, OptionInfo{"seed", "The same seed gives the same damage.", 0});
}

/// The noise level that degrade() adds when none is given.
double defaultSigma(Task task, NoiseModel noise = NoiseModel::Gaussian);
inline constexpr double defaultPeak = 30;
double defaultProbability(Task task, MissingPattern missing = MissingPattern::Pixels);

/// What a restoration of the damaged `clean.image` is scored against: the picture, less the rows and columns that a
/// reduction leaves over.
Image groundTruth(const Observation& clean);

/// What a camera would see of `clean.image`, before noise and before anything goes missing.
Image sensed(const Observation& clean);

/// Damages `clean.image` for `clean.task`, and fills in the noise, mask and kernel where they are not
/// given. Only camera noise is clipped. Each `stream` gives other damage from the same seed.
Observation degrade(Observation clean, const DamageOptions& options, std::uint64_t stream = 0);

} // namespace priorscope
