#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"
#include "engine/base/options_json.h"

namespace priorscope {

/// One update.
struct TrainRecord {
    int step = 0;
    double loss = 0;
    double learningRate = 0;
    std::optional<double> dataEnergy{};     ///< Mean R of a patch, under a generative objective.
    std::optional<double> sampleEnergy{};   ///< The same of the samples; under the energy loss, of uniform noise.
    std::optional<double> validationPsnr{}; ///< Of denoising held-out patches. Measured now and then.
    double seconds = 0;                     ///< Of training so far, over all resumptions.
};

Json historyToJson(const std::vector<TrainRecord>& history);
std::vector<TrainRecord> historyFromJson(const Json& json);

/// How a run looks after `step` updates.
struct TrainView {
    int step = 0;
    std::vector<Image> originals; ///< Six held-out patches, of which the last two may be noise instead.
    std::vector<Image> samples;   ///< What the model makes of each. Empty in a checkpoint.
    std::vector<Image> filters;   ///< Those that read the picture, each scaled to -1..1.
    Path file{};                  ///< Where these weights are kept as a prior, if they are.
};

} // namespace priorscope
