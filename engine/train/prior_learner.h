#pragma once

#include "engine/train/learner.h"
#include "engine/train/prior_model.h"

namespace priorscope {

/// A learner with the parts that train a prior.
struct PriorLearner {
    PriorLearner(const TrainOptions& options, const Dataset& data, const ComputeOptions& compute, Team& team,
                 const Notify& notify = {}, const std::stop_token& stop = {})
        : device(activate(team.share(compute))), start(startingPrior(options)),
          model(start.weights, options.zeroMean, device, compute.precision),
          objective(options.objective == ObjectiveKind::Structured
                        ? makeStructured(options, std::get<StructuredWeights>(model.weights()))
                        : makeObjective(options, model, start.traits)),
          patches(data, options, notify, stop), learner(options, model, *objective, patches, team)
    {
    }

    c10::Device device;
    PriorFile start;
    PriorModel model;
    std::unique_ptr<Objective> objective;
    PatchSource patches;
    Learner learner;
};

} // namespace priorscope
