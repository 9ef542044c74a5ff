#include "ui/restore/problem.h"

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
    Image holes = picture.observed({.image = {}, .task = Task::Inpaint}).mask;
    return {std::move(picture), std::move(name), std::move(credit), std::move(file), scale, false, std::move(holes)};
}

bool DamageSettings::sameProblem(const DamageSettings& other) const
{
    Observation theirs = other.kind;
    if (!simulate) // what is said of the noise does not change the picture
        std::tie(theirs.sigma, theirs.noise, theirs.peak, theirs.black) =
            std::tie(kind.sigma, kind.noise, kind.peak, kind.black);
    const bool samePixels = !simulate || (options == other.options && generateKernel == other.generateKernel);
    return simulate == other.simulate && missingInput == other.missingInput && kind.isSame(theirs) && samePixels;
}

void Problem::observe()
{
    Observation seen = damage.kind;
    seen.image = source.picture.pixels;
    if (damage.simulate)
        original = groundTruth(seen);
    if (damage.missingInput.isEmpty()) {
        if (damage.simulate)
            seen = degrade(seen, damage.options);
        requireFitting(seen);
    }
    const bool developed = !damage.simulate && source.picture.sensor && seen.task == Task::Demosaic;
    damaged = developed ? seen.image : preview(seen);
    observation = seen;
}

RestoreRequest Problem::request(const DamageSettings& now, const RestoreOptions& options) const
{
    return {damage.simulate ? observation : source.picture.observed(now.kind), options, {}, original};
}

Picture Problem::pictureOf(Image pixels, bool restored) const
{
    Picture picture = source.picture.withPixels(std::move(pixels));
    if (restored && damage.fillsTransparency)
        picture.alpha = {};
    return picture;
}

} // namespace priorscope::ui
