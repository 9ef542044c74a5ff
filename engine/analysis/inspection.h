#pragma once

#include "engine/analysis/analysis.h"

namespace priorscope {

struct Inspection {
    double energy = 0;
    std::optional<double> scale; ///< The noise scale used, if the prior has one.
    Image map;                   ///< Each pixel's share of R. Empty for a TorchScript module, which gives only the sum.
    Image gradient;
};

/// R of one picture. TV and wavelets are exact here, with a subgradient.
Inspection inspect(const Subject& subject, const Image& picture, const std::stop_token& stop = {});

/// The filters that the prior first applies to a picture, each scaled to reach -1 or 1. Empty if it shows none.
std::vector<Image> firstFilters(const Subject& subject, int zoom = 1);

} // namespace priorscope
