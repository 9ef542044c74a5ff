#include "engine/formats/idx.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

#include <zlib.h>

#include <array>

namespace priorscope {
namespace {

class Stream {
public:
    explicit Stream(const Path& path) : m_path(path), m_file(gzopen(path.c_str(), "rb"), gzclose) {}

    /// Grows as the bytes arrive, so that a damaged header cannot claim all memory.
    std::vector<std::uint8_t> take(std::size_t count)
    {
        constexpr std::size_t block = 1U << 20U;
        std::vector<std::uint8_t> bytes;
        while (bytes.size() < count) {
            const std::size_t start = bytes.size();
            const std::size_t wanted = std::min(block, count - start);
            bytes.resize(start + wanted);
            if (gzfread(&bytes[start], 1, wanted, m_file.get()) != wanted)
                fail();
        }
        return bytes;
    }

    double takeExtent()
    {
        double value = 0;
        for (const std::uint8_t byte : take(4))
            value = (value * 256) + byte;
        return value;
    }

    /// zlib verifies its checksum only at the end of the file.
    void finish()
    {
        int status = Z_OK;
        const bool more = gzgetc(m_file.get()) != -1;
        gzerror(m_file.get(), &status);
        if (more || status != Z_OK)
            fail();
    }

private:
    [[noreturn]] void fail() const
    {
        throw Error("Cannot read {}: the file is damaged or cut short. Use a complete copy.", m_path.string());
    }

    Path m_path;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> m_file;
};

} // namespace

IdxFile::IdxFile(const Path& path)
{
    constexpr std::uint8_t unsignedByte = 0x08;
    constexpr double mostBytes = 4e9;
    constexpr double longestSide = 65'535;
    requireReadable(path);
    Stream stream(path);
    const std::vector<std::uint8_t> magic = stream.take(4);
    const int axes = magic[3];
    if (magic[0] != 0 || magic[1] != 0 || axes == 0)
        throw Error("{} is not an IDX file. Choose one, or a folder of pictures.", path.string());
    if (axes == 1)
        throw Error("{} holds labels. Choose the file with the images.", path.string());
    if (magic[2] != unsignedByte || axes < 3 || axes > 4)
        throw Error("{} does not hold 8-bit pictures. Choose an IDX file of count x height x width bytes.",
                    path.string());

    std::array<double, 4> extents{1, 1, 1, 1};
    for (double& extent : std::span(extents).first(static_cast<std::size_t>(axes)))
        extent = stream.takeExtent();
    const auto [count, height, width, channels] = extents;
    const double bytes = count * height * width * channels;
    if (bytes == 0 || bytes > mostBytes || std::max(height, width) > longestSide || (channels != 1 && channels != 3))
        throw Error("{} says that it holds {} pictures of {} x {} x {}. Choose a file with up to 4 GB of grey or "
                    "colour ones.",
                    path.string(), count, width, height, channels);
    m_shape = {static_cast<int>(channels), static_cast<int>(height), static_cast<int>(width)};
    requireMemory(bytes, path.string());
    m_bytes = stream.take(static_cast<std::size_t>(bytes));
    stream.finish();
}

Image IdxFile::picture(std::size_t index) const
{
    const auto channels = static_cast<std::size_t>(m_shape.channels);
    const auto bytes = std::span(m_bytes).subspan(index * m_shape.values(), m_shape.values());
    std::vector<float> values(bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i)
        values[(i % channels * m_shape.pixels()) + (i / channels)] = static_cast<float>(bytes[i] / greyLevels);
    return {m_shape, std::move(values)};
}

} // namespace priorscope
