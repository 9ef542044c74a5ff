#pragma once

#include "engine/priors/prior_file.h"
#include "engine/train/model.h"
#include "engine/train/train_options.h"

#include <optional>

namespace priorscope {

/// The inputs of one update, or of a run of its patches, on the model's device.
struct Batch {
    int step = 0;
    std::int64_t first = 0; ///< The place of its first patch in the whole batch.
    at::Tensor clean;       ///< [N, C, H, W]
    at::Tensor noise;       ///< Unit Gaussian noise of that shape.
    at::Tensor levels;      ///< [N, 1, 1, 1]: a noise level from the options' range for each, in intensity units.
    double caution = 1;     ///< What step sizes are multiplied by. It falls after a divergence.
    std::stop_token stop{};

    [[nodiscard]] std::int64_t size() const { return clean.size(0); }
};

/// What a run of patches gives. Numbers are means over its patches, so runs combine by their sizes.
struct Lesson {
    at::Tensor loss; ///< Differentiable.
    double dataEnergy = 0;
    double sampleEnergy = 0;
    double instability = 0; ///< Above 1, training has diverged.
    at::Tensor carried{};   ///< [N, carriedPerPatch()]: what the objective keeps for later updates.
};

struct Assessment {
    double psnr = 0; ///< Of denoising the held-out patches. For depth and flow, the gain over their input.
    PriorTraits traits;
};

/// Rows of pictures, and what the model makes of each: a sample that starts there, or a denoised copy.
struct Illustration {
    at::Tensor originals;
    at::Tensor results;
};

/// What a model is trained to do.
class Objective {
public:
    Objective() = default;
    Objective(const Objective&) = delete;
    Objective& operator=(const Objective&) = delete;
    virtual ~Objective() = default;

    /// Changes no state, so that a batch can be cut up among processes and an update can be abandoned.
    [[nodiscard]] virtual Lesson learn(const Batch& batch) const = 0;
    /// Takes in the `carried` of a whole update.
    virtual void carry(int /*step*/, const at::Tensor& /*carried*/) {}
    [[nodiscard]] virtual std::int64_t carriedPerPatch() const { return 0; }

    /// How many passes through the network autograd keeps for each patch.
    [[nodiscard]] virtual int passesPerPatch() const = 0;
    /// Ends the sentence "Training diverged, because ...".
    [[nodiscard]] virtual std::string instabilityText() const { return "the loss jumped"; }

    /// Learned beside the model's, each a matrix.
    [[nodiscard]] virtual std::vector<at::Tensor> parameters() const { return {}; }
    /// What else a checkpoint must hold. Copying into the tensors restores it.
    [[nodiscard]] virtual NamedTensors state() const { return {}; }

    [[nodiscard]] virtual Assessment assess(const Batch& heldOut) const = 0;
    [[nodiscard]] virtual Illustration illustrate(const Batch& heldOut) const = 0;
};

/// `traits` are the starting prior's. The objective keeps a reference to the model.
std::unique_ptr<Objective> makeObjective(const TrainOptions& options, Model& model, const PriorTraits& traits);
/// It keeps a reference to the weights.
std::unique_ptr<Objective> makeStructured(const TrainOptions& options, const StructuredWeights& weights);

} // namespace priorscope
