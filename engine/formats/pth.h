#pragma once

// Files from torch.save, in the zip format and the one before it. Their pickle is read as data: nothing that it
// names is looked up or called, and one that names more than tensors and dictionaries is refused.

#include "engine/formats/safetensors.h"

namespace priorscope {

/// Each tensor, as float32, and each number, under the keys that lead to it, joined by dots.
TensorFile readPth(const Path& path);

} // namespace priorscope
