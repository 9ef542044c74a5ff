#include "engine/restore/camera_level.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/restore/survey.h"

#include <ATen/ops/avg_pool2d.h>

namespace priorscope {

double confirmCameraLevel(const Image& image, double level, const ComputeOptions& compute, const std::stop_token& stop)
{
    constexpr int mostRounds = 3;
    constexpr double harmless = 4; // a clean picture loses little at such a level, so one look is enough
    constexpr double settled = 0.95;
    // Only in smooth places is all of the noise removed, and those are where the most is.
    constexpr double amongBlocks = 0.9;
    constexpr double margin = 1.08;
    const std::optional<std::string> judge = cameraVariantOf(PriorChoice().name, image.channels());
    if (!judge)
        return level;
    const at::Tensor samples = squaresOf(image, 80, 4).flatten(0, 1).contiguous().to(activate(compute));
    const Prior prior = Prior::load({*judge}, image.channels(), compute);
    level *= 0.95;
    for (int round = 0; round < mostRounds && level > (round == 0 ? 0.1 : harmless); ++round) {
        const at::Tensor removed = prior.at(level)->evaluate(samples, {.stop = stop}).gradient;
        const at::Tensor power = at::avg_pool2d(removed.square().mean(1, true), 16, 16, 0, true);
        const double found = margin * greyLevels * std::sqrt(power.flatten().quantile(amongBlocks).item<double>());
        if (const double told = std::exchange(level, std::min(level, found)); found > settled * told)
            break;
    }
    return level;
}

} // namespace priorscope
