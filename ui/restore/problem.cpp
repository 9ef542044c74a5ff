#include "ui/restore/problem.h"
#include "engine/restore/units.h"

namespace priorscope::ui {

Source::Source(Input from)
    : input(std::move(from)), picture(input.stack->plane(input.plane)), name(QString::fromStdString(input.name)),
      scale{picture.range ? *picture.range : naturalRange({picture.pixels}), false, picture.white(), picture.profile()},
      holes(picture.observed({.image = {}, .task = Task::Inpaint}).mask)
{
    if (!holes.empty())
        veil = DisplayImage::veilFor(picture.alpha);
}

bool DamageSettings::sameProblem(const DamageSettings& other) const
{
    Observation theirs = other.kind;
    if (!simulate) // what is said of the noise does not change the picture
        std::tie(theirs.sigma, theirs.noise, theirs.peak, theirs.black) =
            std::tie(kind.sigma, kind.noise, kind.peak, kind.black);
    const bool samePixels = !simulate || (options == other.options && kernelOrigin == other.kernelOrigin);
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
