#include "engine/analysis/inspection.h"

#include "engine/analysis/density.h"
#include "engine/priors/filter_pictures.h"

#include <cmath>

namespace priorscope {

Inspection inspect(const Subject& subject, const Image& picture, const std::stop_token& stop)
{
    const Density density(subject, stop);
    const at::Tensor y = density.take(picture);
    const bool exact = hasCorners(subject.family);
    const Evaluation result = exact ? subject.prior->at(0)->evaluate(y, {}) : density.evaluate(y);
    return {result.energy(), hasNoiseScale(subject.family) ? std::optional(density.scale()) : std::nullopt,
            subject.family == PriorFamily::Script ? Image() : toImage(result.map), toImage(result.gradient)};
}

std::vector<Image> firstFilters(const Subject& subject, int zoom)
{
    return filterPictures(subject.prior->firstFilters(), zoom);
}

} // namespace priorscope
