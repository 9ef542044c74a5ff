#include "engine/analysis/inspection.h"

#include "engine/analysis/density.h"
#include "engine/base/tensor_image.h"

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
    constexpr int mostFilters = 128;
    const at::Tensor& all = subject.prior->firstFilters();
    if (!all.defined() || all.numel() == 0 || (all.size(1) != 1 && all.size(1) != 3))
        return {};
    const at::Tensor filters = all.slice(0, 0, mostFilters).to(at::kFloat).nan_to_num();
    const at::Tensor scaled = filters.div(filters.abs().amax({1, 2, 3}, true).clamp_min(1e-12));
    return toImages(scaled.repeat_interleave(zoom, 2).repeat_interleave(zoom, 3));
}

} // namespace priorscope
