#pragma once

#include "engine/base/json.h"

#include <string_view>

namespace priorscope {

/// Takes one pickle of protocol 2 off the front of `bytes`. Tuples become arrays, a class or function its name,
/// and a persistent id stays as it is. A tensor becomes {"__tensor__": the arguments that would rebuild it}.
/// Throws an Error whose text is the cause alone.
SortedJson takePickle(std::string_view& bytes);

inline constexpr const char* pickledTensorKey = "__tensor__";

/// Takes `count` bytes off the front, or throws such an Error.
std::string_view takeBytes(std::string_view& bytes, std::size_t count);
/// Little-endian, of up to 8 bytes.
std::uint64_t takeUnsigned(std::string_view& bytes, std::size_t count);

} // namespace priorscope
