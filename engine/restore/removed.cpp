#include "engine/restore/removed.h"

#include "engine/base/tensor_image.h"
#include "engine/restore/degrade.h"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/ones_like.h>

#include <cmath>

namespace priorscope {

Removed removedBy(const Image& result, const Image& damaged, const Observation& observation)
{
    Observation explained = observation;
    explained.image = result;
    const bool direct = observation.development || observation.task == Task::Denoise;
    if (!direct)
        explained.image = sensed(explained);
    const at::Tensor difference = toTensor(damaged).sub(toTensor(direct ? result : preview(explained)));
    if (!direct && observation.task == Task::Deblur && observation.boundary == Boundary::Unknown) {
        // Near the borders the blur saw a scene that the result does not show.
        for (const auto& [axis, reach] :
             {std::pair{2, observation.kernel.height() / 2}, {3, observation.kernel.width() / 2}}) {
            difference.slice(axis, 0, reach).zero_();
            difference.slice(axis, difference.size(axis) - reach).zero_();
        }
    }

    // Holes are not noise, and a large picture is judged as well by every few of its rows.
    constexpr std::size_t mostJudged = 1'000'000;
    const auto stride = static_cast<std::int64_t>(1 + (result.shape().pixels() / mostJudged));
    const auto judged = [&](const at::Tensor& map) { return map.slice(2, 0, {}, stride).flatten(); };
    const at::Tensor grey = toTensor(result).mean(1, true);
    const at::Tensor known =
        judged(observation.mask.empty() ? at::ones_like(grey) : toTensor(observation.mask).amax(1, true).eq(0)).gt(0);
    const at::Tensor power = judged(difference.square().mean(1, true)).masked_select(known);
    const auto smoothed = [](const at::Tensor& x) { return at::avg_pool2d(x, 5, 1, 2, false, false); };
    const at::Tensor edges = judged(smoothed(grey.sub(smoothed(grey)).abs_())).masked_select(known);
    const double everywhere = power.numel() == 0 ? 0 : power.mean().item<double>();
    if (everywhere == 0)
        return {toImage(difference)};
    const auto calm = power.masked_select(edges.le(edges.median())).mean().item<double>();
    return {toImage(difference), greyLevels * std::sqrt(everywhere), std::min(calm / everywhere, 1.0)};
}

} // namespace priorscope
