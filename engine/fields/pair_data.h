#pragma once

// Datasets for the depth and flow models. Each index gives a pair of its own, and always the same one.

#include "engine/data/dataset.h"

namespace priorscope {

Dataset generatedPairs(Use use);

/// The real scenes among `files`, half and half with generated ones, or nothing if there are none.
/// A depth scene is a folder with a picture named depth or disparity, and perhaps one named color.
/// A flow scene is a .flo file and the two pictures beside it whose names start like its own.
/// Every fifth scene, or the last of fewer, is only validated on.
std::optional<Dataset> findPairs(const std::vector<Path>& files, const Notify& notify, const std::stop_token& stop);

} // namespace priorscope
