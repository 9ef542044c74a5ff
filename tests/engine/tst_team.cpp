// Runs under mpiexec, in two processes.

#include "engine/restore/test_scene.h"
#include "engine/train/prior_learner.h"
#include "engine/train/settings.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/ops/cat.h>

namespace priorscope::test {
namespace {

TEST(Team, TwoProcessesFindTheGradientOfTheJointBatch)
{
    const std::unique_ptr<Team> team = joinTeam();
    ASSERT_EQ(team->size(), 2);
    const Dataset data = datasetOf({makeTestScene({3, 64, 64})});
    const ComputeOptions compute{1, "cpu", Precision::Exact};
    for (const Json& particular : {Json{{"objective", "score-matching"}}, Json{{"objective", "discriminative"}},
                                   Json{{"mu", 1}, {"chains", 2}, {"persistent", 0.8}, {"lipschitz-weight", 0.1}}}) {
        Json settings{{"blocks", 1}, {"scales", 2}, {"features", 8},
                      {"patch", 12}, {"batch", 5},  {"optimiser", "adam"}};
        settings.update(particular);
        Team alone;
        PriorLearner shared(resolveSettings(settings, data), data, compute, *team);
        PriorLearner joint(resolveSettings(settings, data), data, compute, alone);
        for (int step = 0; step < 3; ++step) {
            const Learner::Gradient found = shared.learner.gradient();
            const Learner::Gradient expected = joint.learner.gradient();
            const double error = relativeError(at::cat(found.parts), at::cat(expected.parts));
            std::cout << particular << ": relative error " << error << '\n';
            EXPECT_LT(error, 1e-4);
            EXPECT_TRUE(found.carried.allclose(expected.carried, 1e-4, 1e-5));
            shared.learner.advance();
            joint.learner.restore(shared.learner.progress(), shared.learner.state());
        }

        std::stop_source stop;
        if (!team->leads())
            stop.request_stop();
        EXPECT_THROW(shared.learner.advance(stop.get_token()), Stopped);
    }
}

} // namespace
} // namespace priorscope::test
