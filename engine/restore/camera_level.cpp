#include "engine/restore/camera_level.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/restore/survey.h"

#include <ATen/ops/avg_pool2d.h>

namespace priorscope {

double confirmCameraLevel(const Image& image, double level, const ComputeOptions& compute, const std::stop_token& stop)
{
    constexpr int rounds = 2;
    constexpr double negligible = 0.1;
    // Only in smooth places is all of the noise removed, and those are where the most is.
    constexpr double amongBlocks = 0.78;
    constexpr double margin = 1.03;
    const std::optional<std::string> judge = cameraVariantOf(PriorChoice().name, image.channels());
    if (!judge)
        return level;
    const at::Tensor samples = squaresOf(image, 80, 4).flatten(0, 1).contiguous().to(activate(compute));
    const Prior prior = Prior::load({*judge}, image.channels(), compute);
    const double most = 0.95 * level;
    for (int round = 0; round < rounds && level > negligible; ++round) {
        const at::Tensor removed = prior.at(level)->evaluate(samples, {.stop = stop}).gradient;
        const at::Tensor power = at::avg_pool2d(removed.square().mean(1, true), 16, 16, 0, true);
        level = std::min(most, margin * greyLevels * std::sqrt(power.flatten().quantile(amongBlocks).item<double>()));
    }
    return level;
}

} // namespace priorscope
