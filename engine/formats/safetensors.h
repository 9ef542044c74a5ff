#pragma once

#include "engine/base/files.h"

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

namespace priorscope {

using NamedTensors = std::map<std::string, at::Tensor>;

/// The contents of a safetensors file: named float32 tensors and text metadata.
struct TensorFile {
    NamedTensors tensors;
    std::map<std::string, std::string> metadata;
};

/// Throws an Error if it is missing, has another shape, or is not finite.
at::Tensor requireTensor(const NamedTensors& tensors, const std::string& name, at::IntArrayRef shape);

/// Tensors of any floating-point type are read as float32.
TensorFile readSafetensors(const Path& path);
void writeSafetensors(const Path& path, const TensorFile& file);

} // namespace priorscope
