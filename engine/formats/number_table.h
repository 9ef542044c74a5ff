#pragma once

#include "engine/base/image.h"

#include <string>
#include <string_view>

namespace priorscope {

/// A matrix as MATLAB, NumPy or a spreadsheet writes it: between its numbers are commas, semicolons, tabs or spaces,
/// and with any but the first a comma may be the decimal mark. Throws an Error that names `name` and the line.
Image parseNumberTable(std::string_view text, const std::string& name);

} // namespace priorscope
