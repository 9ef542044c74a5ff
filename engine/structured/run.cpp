#include "engine/structured/run.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/catalogue.h"
#include "engine/priors/filter_pictures.h"
#include "engine/structured/unrolling.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

namespace priorscope {

StructuredRun runStructured(const std::string& prior, Use use, const Image& evidence, const ComputeOptions& compute,
                            std::optional<int> watchedFilter, const std::stop_token& stop)
{
    const c10::Device device = activate(compute);
    const PriorFile file = findPriorFile(prior, evidence.channels());
    requireUse(prior, file.weights.use(), use);
    if (!std::holds_alternative<StructuredWeights>(file.weights))
        throw Error("The prior {} is not a structured model.", prior);
    const StructuredWeights weights = std::get<StructuredWeights>(file.weights).copyTo(device);
    if (evidence.channels() != weights.architecture.layout().planes())
        requireFitting(describePrior(prior), evidence.channels());

    StructuredRun run{.steps = {},
                      .watched = std::min(watchedFilter.value_or(0), weights.architecture.structure.filters - 1)};
    const auto record = [&](const Unrolling& unrolling) {
        std::vector planes{unrolling.primal()};
        if (!watchedFilter)
            return planes.front();
        for (const at::Tensor& field : {unrolling.dual(), unrolling.prediction().weights})
            planes.push_back(field.defined() ? unrolling.atEachPixel(at::cat(
                                                   {field.narrow(1, run.watched, 1), field.abs().mean(1, true)}, 1))
                                             : at::zeros_like(planes[0].narrow(1, 0, 1)).repeat({1, 2, 1, 1}));
        return at::cat(planes, 1);
    };

    const int channels = weights.channels();
    for (int index = -1;
         const at::Tensor& recorded : unrollInTiles(weights, toTensor(evidence).to(device), record, stop)) {
        ++index;
        if (!recorded.defined())
            continue;
        const Image planes = toImage(recorded);
        StructuredStep& step = run.steps.emplace_back(index, planes.channelRange(0, channels));
        if (!watchedFilter)
            continue;
        step.dual = planes.channelRange(channels, 1);
        step.meanDual = planes.channelRange(channels + 1, 1);
        step.filters = filterPictures(weights.filtersOf(std::max(index - 1, 0)), 1);
        if (!weights.architecture.diffuses()) {
            run.weights = planes.channelRange(channels + 2, 1);
            run.meanWeights = planes.channelRange(channels + 3, 1);
        }
    }
    requireFinite(run.steps.back().primal, "The model's result");
    return run;
}

StructuredRun watchDenoising(const std::string& prior, const Image& noisy, double sigma, const ComputeOptions& compute,
                             int watchedFilter, const std::stop_token& stop)
{
    const double unit = sigma / greyLevels;
    StructuredRun run =
        runStructured(prior, Use::Pictures, toImage(toTensor(noisy).div(unit)), compute, watchedFilter, stop);
    for (StructuredStep& step : run.steps)
        step.primal = toImage(toTensor(step.primal).mul(unit));
    return run;
}

} // namespace priorscope
