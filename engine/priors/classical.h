#pragma once

// The priors that have a formula and no weights.

#include "engine/priors/prior_info.h"
#include "engine/priors/regulariser.h"

#include <memory>
#include <span>

namespace priorscope {

struct ClassicalPrior {
    std::string_view name;
    PriorFamily family;
    std::string_view description;
    double temperature; ///< At which its posterior's intervals are about right on photographs.
    /// A bound on R's curvature. For a prior with corners, times the width that they are rounded over.
    double curvature;
    /// A prior with corners has them rounded over `rounding`, in intensities.
    std::shared_ptr<const Regulariser> (*make)(double rounding);
};

std::span<const ClassicalPrior> classicalPriors();

/// Null if there is none.
const ClassicalPrior* findClassicalPrior(std::string_view name);
const ClassicalPrior* findClassicalPrior(PriorFamily family);

} // namespace priorscope
