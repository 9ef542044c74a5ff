#include "engine/restore/camera_level.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/restore/survey.h"

#include <ATen/ops/avg_pool2d.h>

static double K(const char* n,double d){auto v=getenv(n);return v?atof(v):d;}
namespace priorscope {
double confirmCameraLevel(const Image& image, double level, const ComputeOptions& compute, const std::stop_token& stop)
{
    if (image.channels() != 1 && image.channels() != 3) return level;
    const at::Tensor samples = squaresOf(image, 80, 4).flatten(0, 1).contiguous().to(activate(compute));
    if (!cameraVariantOf("natural", image.channels())) return level;
    const Prior prior = Prior::load({getenv("CP")?getenv("CP"):"natural-camera"}, image.channels(), compute);
    level *= K("C0",1);
    for (int round = 0; round < K("CR",3) && level > 0.1; ++round) {
        const at::Tensor removed = prior.at(level)->evaluate(samples, {.stop = stop}).gradient;
        const at::Tensor power = at::avg_pool2d(removed.square().mean(1, true), 16, 16, 0, true);
        level = K("CC",1.1) * greyLevels * std::sqrt(power.flatten().quantile(K("CQ",0.5)).item<double>());
    }
    return level;
}

} // namespace priorscope
