#include "engine/pictures/picture_file.h"
#include "engine/priors/prior.h"
#include "engine/restore/restorer.h"

using namespace priorscope;

/// R(y) = the sum of sqrt(|grad y|^2 + 0.01^2), as each pixel's share and the gradient.
struct Charbonnier final : Regulariser {
    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        // Differences with the next pixel, which are zero at the far edges.
        const at::Tensor down = y.diff(1, 2, {}, y.slice(2, -1));
        const at::Tensor right = y.diff(1, 3, {}, y.slice(3, -1));
        const at::Tensor length = down.square().add(right.square()).add(0.01 * 0.01).sqrt();
        const auto adjoint = [](const at::Tensor& slope, int axis) { return slope.roll(1, axis).sub(slope); };
        return {length.sum(1, true), adjoint(down.div(length), 2).add(adjoint(right.div(length), 3))};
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
