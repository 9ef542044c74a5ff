#include "engine/pictures/fit_lambda.h"

#include <cmath>

namespace priorscope {

LambdaFit fitLambda(const std::vector<TestPicture>& pictures, RestoreRequest request, const DamageOptions& damage,
                    const std::function<void(double, double)>& tried, const std::stop_token& stop)
{
    Restorer restorer;
    LambdaFit fit;
    const auto attempt = [&](std::optional<double> lambda) {
        request.options.lambda = lambda;
        double error = 0;
        RunSettings used;
        for (std::uint64_t stream = 0; const TestPicture& picture : pictures) {
            request.observation.image = picture.read();
            const Score score = scoreRestoration(restorer, request, damage, stream++, false, stop);
            used = score.settings;
            if (!used.lambdaActs)
                throw Error("Lambda has no effect with this prior and task, so there is nothing to fit.");
            error += std::pow(10, -score.psnr / 10) / static_cast<double>(pictures.size());
        }
        fit.automaticLambda = used.automaticLambda;
        const double decibels = fit.psnr[used.lambda] = -10 * std::log10(error);
        if (fit.lambda == 0 || decibels > fit.psnr[fit.lambda])
            fit.lambda = used.lambda;
        if (tried)
            tried(used.lambda, decibels);
    };

    // Doubling or halving brackets the best value, and two finer rounds place it within a tenth.
    constexpr int mostDoublings = 12;
    const OptionInfo limits = optionInfo<RestoreOptions>("lambda");
    const auto improves = [&](double factor) {
        const double before = fit.lambda;
        const double next = std::clamp(before * factor, limits.minimum, limits.maximum);
        if (!fit.psnr.contains(next))
            attempt(next);
        return fit.lambda != before;
    };
    attempt(request.options.lambda);
    for (const double factor : {2.0, 0.5}) {
        for (int doubling = 0; doubling < mostDoublings && improves(factor); ++doubling) {
        }
    }
    for (const double factor : {std::exp2(0.5), std::exp2(0.25)}) {
        if (!improves(factor))
            improves(1 / factor);
    }
    return fit;
}

} // namespace priorscope
