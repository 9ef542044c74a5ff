#include "ui/restore/problem.h"

#include <QObject>

namespace priorscope::ui {

ValueRange displayRange(const Image& pixels)
{
    // Noise takes a picture a little beyond 0..1; data in other units would be all black or white there.
    const ValueRange range = robustRange(pixels);
    return range.low < -1 || range.high > 2 || range.high < 0.05 ? range : ValueRange();
}

Source makeSource(Picture picture, QString name, QString credit, Path file)
{
    const ColourScale scale{picture.depth == SampleDepth::Float ? displayRange(picture.pixels) : ValueRange(), false,
                            fullScale(picture.depth)};
    return {std::move(picture), std::move(name), std::move(credit), std::move(file), scale};
}

QString DamageSettings::missingInput() const
{
    if (!simulate && kind.task == Task::Inpaint && kind.mask.empty())
        return QObject::tr("Choose a mask: a picture of the same size that is white where pixels are missing.");
    if (!(simulate && generateKernel) && kind.task == Task::Deblur && kind.kernel.empty())
        return QObject::tr("Choose the blur's kernel: a small picture of what a point of light turned into.");
    return {};
}

bool DamageSettings::sameProblem(const DamageSettings& other) const
{
    const bool sameOperator = kind.task == other.kind.task && kind.mask.isSame(other.kind.mask)
                              && kind.kernel.isSame(other.kind.kernel) && kind.boundary == other.kind.boundary
                              && kind.factor == other.kind.factor && kind.pattern == other.kind.pattern;
    const bool samePixels =
        !simulate
        || (kind.sigma == other.kind.sigma && options == other.options && generateKernel == other.generateKernel);
    return simulate == other.simulate && sameOperator && samePixels;
}

void Problem::observe()
{
    Observation seen = damage.kind;
    seen.image = source.picture.pixels;
    if (damage.simulate)
        original = groundTruth(seen);
    if (damage.missingInput().isEmpty()) {
        if (damage.simulate)
            seen = degrade(seen, damage.options);
        requireConsistent(seen);
    }
    damaged = preview(seen);
    observation = seen;
}

RestoreRequest Problem::request(std::optional<double> sigma, const RestoreOptions& options) const
{
    RestoreRequest request{observation, options, {}, original};
    if (!damage.simulate)
        request.observation.sigma = sigma;
    return request;
}

} // namespace priorscope::ui
