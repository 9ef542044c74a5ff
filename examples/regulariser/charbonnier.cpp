#include "engine/pictures/picture_file.h"
#include "engine/priors/prior.h"
#include "engine/priors/total_variation.h"
#include "engine/restore/restorer.h"

using namespace priorscope;

/// R(y) = the sum of sqrt(|grad y|^2 + 0.01^2), as each pixel's share and the gradient.
struct Charbonnier final : Regulariser {
    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        const at::Tensor length = lengths(differences(y), 0.01);
        return {length.sum(1, true), differencesAdjoint(differences(y).div(length))};
    }
};

int main()
{
    setResourceFolder(PRIORSCOPE_RESOURCES);
    const Picture noisy = readPicture("noisy.png");
    RestoreRequest request{noisy.observed({}), {.lambda = 14}};
    request.prior = std::make_shared<Prior>(std::make_shared<Charbonnier>(), PriorTraits{PriorFamily::Script},
                                            noisy.pixels.channels());
    writePicture("restored.png", noisy.withPixels(Restorer().restore(request).picture));
}
