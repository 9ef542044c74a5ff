#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"

#include <array>
#include <cstdint>

namespace priorscope {

/// How a file stores a value. Integers span 0..1; floats are taken as they are.
enum class SampleDepth : std::uint8_t { Bits8, Bits16, Float };

constexpr auto enumNames(SampleDepth /*tag*/)
{
    return std::to_array<std::string_view>({"8-bit", "16-bit", "float"});
}

constexpr float fullScale(SampleDepth depth)
{
    if (depth == SampleDepth::Float)
        return 1.0F;
    return depth == SampleDepth::Bits8 ? 255.0F : 65535.0F;
}

struct NpyArray {
    Image image;
    SampleDepth depth;
    std::string type; ///< NumPy's code, such as "u2".
};

/// Reads height x width (x channels), in either byte order and either axis order.
/// uint8 and uint16 span 0..1, as in picture files; every other type keeps its values.
NpyArray readNpy(const Path& path);

/// Height x width for one channel, and height x width x channels for more. Integers are rounded and clamped.
std::string encodeNpy(const Image& image, const std::string& type = "f4");

} // namespace priorscope
