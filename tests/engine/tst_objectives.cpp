#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/train/prior_learner.h"
#include "engine/train/run_encoding.h"
#include "engine/train/settings.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/tensor.h>

namespace priorscope::test {
namespace {

const ComputeOptions oneExactThread{1, "cpu", Precision::Exact};

/// R(y) = |A y|^2 / 2, on pictures of 2 x 2.
class MatrixEnergy final : public Regulariser {
public:
    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        const at::Tensor response = y.flatten(1).mm(matrix.t());
        return {response.square().div(2).view_as(y), response.mm(matrix).view_as(y)};
    }

    at::Tensor matrix = at::eye(4).requires_grad_();
};

class QuadraticModel final : public Model {
public:
    [[nodiscard]] std::vector<at::Tensor> parameters() const override { return {m_energy->matrix}; }
    [[nodiscard]] std::shared_ptr<const Regulariser> differentiable() const override { return m_energy; }
    [[nodiscard]] at::Tensor covariance() const { return m_energy->matrix.t().mm(m_energy->matrix).inverse().detach(); }

private:
    std::shared_ptr<MatrixEnergy> m_energy = std::make_shared<MatrixEnergy>();
};

class Gaussian : public ::testing::Test {
protected:
    /// The covariance of exp(-R) after training on the Gaussian's samples.
    [[nodiscard]] at::Tensor learned(const Json& changes) const
    {
        Json settings{{"objective", "loss-augmented"},
                      {"mu", 0},
                      {"averaged", 1},
                      {"temperature", 1},
                      {"step-size", 0.01},
                      {"data-noise", 0},
                      {"drift-limit", 0},
                      {"persistent", 0},
                      {"chain-steps", 24},
                      {"batch", 64},
                      {"steps", 300},
                      {"optimiser", "adam"},
                      {"learning-rate", 0.05},
                      {"clip", 0}};
        settings.update(changes);
        activate(oneExactThread);
        const Dataset data = datasetOf(toImages(Random(1).normal({20'000, 4}).mm(m_root.t()).view({-1, 1, 2, 2})));
        const TrainOptions options = resolveSettings(settings, data);
        QuadraticModel model;
        const auto objective = makeObjective(options, model, {PriorFamily::Generative});
        PatchSource patches(data, options);
        Team alone;
        Learner learner(options, model, *objective, patches, alone);
        while (learner.progress().step < options.steps)
            learner.advance();
        return model.covariance();
    }

    [[nodiscard]] at::Tensor truth() const { return m_root.mm(m_root.t()); }
    [[nodiscard]] double spread(const Json& changes) const
    {
        return learned(changes).trace().div(truth().trace()).item<double>();
    }

private:
    at::Tensor m_root =
        at::tensor({0.5F, 0.0F, 0.0F, 0.0F, 0.3F, 0.4F, 0.0F, 0.0F, -0.2F, 0.1F, 0.3F, 0.0F, 0.0F, 0.2F, -0.2F, 0.4F})
            .view({4, 4});
};

TEST_F(Gaussian, AlgorithmTwoRecoversItsCovariance)
{
    const double error = relativeError(learned(Json::object()), truth());
    std::cout << "Relative error of the covariance: " << error << '\n';
    EXPECT_LT(error, 0.08);
}

TEST_F(Gaussian, SoDoPersistentChains)
{
    EXPECT_LT(relativeError(learned({{"objective", "persistent"}, {"persistent", 1}, {"restart", 0}}), truth()), 0.1);
}

TEST_F(Gaussian, MuSteepensTheFlanksAndTheLipschitzPenaltyFlattensThem)
{
    EXPECT_LT(spread({{"mu", 4}, {"steps", 150}}), 0.8);
    EXPECT_GT(spread({{"lipschitz-weight", 0.05}, {"steps", 150}}), 1.25);
}

class Objectives : public ::testing::Test {
protected:
    std::unique_ptr<PriorLearner> make(const Json& changes)
    {
        Json settings{{"blocks", 1}, {"scales", 2}, {"features", 8}, {"patch", 12}, {"batch", 4}, {"chain-steps", 5}};
        settings.update(changes);
        return std::make_unique<PriorLearner>(resolveSettings(settings, m_data), m_data, oneExactThread, m_alone);
    }

    Learner::Gradient firstGradient(const Json& changes) { return make(changes)->learner.gradient(); }

private:
    Dataset m_data = datasetOf({makeTestScene({1, 64, 64})});
    Team m_alone;
};

TEST_F(Objectives, TheEnergyLossCollapses)
{
    const auto parts = make({{"objective", "energy"}, {"steps", 60}, {"learning-rate", 0.05}});
    const Learner::Gradient before = parts->learner.gradient();
    for (int step = 0; step < 60; ++step)
        parts->learner.advance();
    const Learner::Gradient after = parts->learner.gradient();
    EXPECT_LT(after.dataEnergy, 0.01 * before.dataEnergy);
    EXPECT_LT(after.sampleEnergy, 0.01 * before.sampleEnergy); // noise has become as good as data
}

TEST_F(Objectives, ContrastiveDivergenceIsAlgorithmTwoWithoutMu)
{
    EXPECT_EQ(firstGradient({{"objective", "contrastive"}}).norm,
              firstGradient({{"mu", 0}, {"averaged", 1}, {"persistent", 0}}).norm);
}

TEST_F(Objectives, OnlySamplesWithinTheMarginCount)
{
    // With one patch, the sample is kept exactly if R(sample) - R(data) < mu Delta.
    int kept = 0;
    constexpr int trials = 12;
    for (int seed = 0; seed < trials; ++seed) {
        const Learner::Gradient found = firstGradient({{"mu", 0}, {"batch", 1}, {"margin-only", true}, {"seed", seed}});
        EXPECT_EQ(found.norm > 0, found.sampleEnergy < found.dataEnergy);
        kept += found.norm > 0 ? 1 : 0;
        EXPECT_GT(firstGradient({{"mu", 10}, {"batch", 1}, {"margin-only", true}, {"seed", seed}}).norm, 0);
    }
    EXPECT_TRUE(kept > 0 && kept < trials);
}

TEST_F(Objectives, TotalVariationAsTheLossRoughensTheSamples)
{
    const auto roughness = [&](double mu) {
        const auto parts = make({{"mu", mu}, {"loss", "tv"}, {"persistent", 0}});
        return parts->objective->illustrate(parts->learner.heldOut(6)).results.diff().abs().mean().item<double>();
    };
    EXPECT_GT(roughness(1), 1.3 * roughness(0));
}

TEST_F(Objectives, TheDiscriminativeGradientMatchesFiniteDifferences)
{
    const auto parts = make({{"objective", "discriminative"}, {"scheme-steps", 3}});
    const std::vector<at::Tensor> gradient = parts->learner.gradient().parts;
    for (const auto& [parameter, slope] : {std::pair{parts->objective->parameters().front(), gradient.back()},
                                           {parts->model.parameters().at(2), gradient.at(2)}}) {
        constexpr double step = 2e-3;
        const at::Tensor direction = slope.div(slope.norm()).view_as(parameter);
        const auto lossAfter = [&, moved = parameter.detach()](double distance) {
            moved.add_(direction, distance);
            return parts->learner.gradient().loss;
        };
        const double above = lossAfter(step);
        const double below = lossAfter(-2 * step);
        lossAfter(step);
        EXPECT_NEAR((above - below) / (2 * step) / slope.norm().item<double>(), 1, 0.02);
    }
}

TEST_F(Objectives, RestoringRunsTheSchemeThatWasTrained)
{
    const auto parts = make({{"objective", "discriminative"}, {"scheme-steps", 3}, {"sigma", 20}});
    for (int step = 0; step < 5; ++step)
        parts->learner.advance();
    const Batch batch = parts->learner.heldOut(1);
    const PriorTraits traits = parts->objective->assess(batch).traits;
    EXPECT_NE(traits.scheme.stoppingTime, parts->start.traits.scheme.stoppingTime);
    EXPECT_NE(traits.scheme.lambda, parts->start.traits.scheme.lambda);

    const TemporaryFolder folder;
    writeRunFile(folder / "p.safetensors", {parts->model.weights(), traits});
    RestoreRequest request{{toImage(batch.clean.add(batch.noise, 20 / greyLevels)), Task::Denoise, 20}};
    request.options.prior.name = folder / "p.safetensors";
    request.compute = oneExactThread;
    EXPECT_LT(relativeError(toTensor(Restorer().restore(request).picture), parts->objective->illustrate(batch).results),
              1e-5);
}

} // namespace
} // namespace priorscope::test
