#pragma once

// Minimises |grad R(y) - L(y) y|^2 / 2 over [0, 1]^n, with the Rayleigh quotient L(y) = <grad R(y), y> / |y|^2.
// For a prior that is blind to an offset, y stands in these formulas without its mean.

#include "engine/analysis/analysis.h"

namespace priorscope {

struct EigenOptions {
    int iterations = 150;
};

void describe(auto&& visit, EigenOptions& o)
{
    visit(o.iterations, OptionInfo{"iterations", "The most steps to take.", 0, 1e6});
}

struct EigenState {
    int iteration = 0;
    Image picture;
    Image change; ///< The picture less the one that it started from.
    double eigenvalue = 0;
    double residual = 0; ///< |grad R - L y| / |y|
    double initialResidual = 0;
    bool centred = false;
};

std::unique_ptr<Analysis<EigenState>> startEigenimage(const Subject& subject, const Image& start,
                                                      const EigenOptions& options, const std::stop_token& stop = {});

} // namespace priorscope
