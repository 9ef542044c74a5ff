#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace priorscope {

/// CRC-32, carried on from `previous`.
inline std::uint64_t checksumOf(const void* bytes, std::size_t count, std::uint64_t previous = 0)
{
    return crc32_z(previous, static_cast<const Bytef*>(bytes), count);
}

inline std::uint64_t checksumOf(std::string_view bytes)
{
    return checksumOf(bytes.data(), bytes.size());
}

} // namespace priorscope
