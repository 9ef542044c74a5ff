#include "engine/formats/netpbm.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace priorscope {
namespace {

constexpr int largestWhite = 65'535;

class NetpbmStream {
public:
    explicit NetpbmStream(const Path& path) : m_name(path.string())
    {
        m_file.open(path, std::ios::in | std::ios::binary);
    }

    int byte()
    {
        const int value = m_file.sbumpc();
        return value != EOF ? value : throw damaged();
    }

    /// After any spaces and comments.
    int number(int mostDigits = 9)
    {
        skipSpace();
        int value = 0;
        int digits = 0;
        for (; digits < mostDigits && std::isdigit(m_file.sgetc()) != 0; ++digits)
            value = (value * 10) + byte() - '0';
        return digits > 0 ? value : throw damaged();
    }

    bool hasAnotherPicture()
    {
        skipSpace();
        return m_file.sgetc() == 'P';
    }

    [[nodiscard]] Error damaged() const
    {
        return Error("Cannot read {}: the file is damaged or cut short. Use a complete copy.", m_name);
    }

private:
    void skipSpace()
    {
        for (bool comment = false; m_file.sgetc() != EOF; m_file.sbumpc()) {
            comment = (comment && m_file.sgetc() != '\n' && m_file.sgetc() != '\r') || m_file.sgetc() == '#';
            if (!comment && std::isspace(m_file.sgetc()) == 0)
                return;
        }
    }

    std::string m_name;
    std::filebuf m_file;
};

/// One row, with its channels interleaved.
void readNetpbmRow(NetpbmStream& stream, int kind, int white, std::span<int> row)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < row.size(); ++i) {
        if (kind == 4 && i % 8 == 0)
            bits = static_cast<unsigned>(stream.byte());
        if (kind == 1 || kind == 4)
            row[i] = (kind == 1 ? stream.number(1) : static_cast<int>((bits >> (7 - (i % 8))) & 1U)) == 0 ? 1 : 0;
        else
            row[i] = kind < 4 ? stream.number() : stream.byte();
        if (kind > 4 && white > 255)
            row[i] = (row[i] * 256) + stream.byte();
    }
}

} // namespace

Netpbm readNetpbm(const Path& path)
{
    const std::string start = readFileStart(path, 2);
    if (start.size() < 2 || start[0] != 'P' || start[1] < '1' || start[1] > '6')
        throw Error("{} is not a picture in a Netpbm format: it does not start with P1 to P6. Check its extension.",
                    path.string());
    NetpbmStream stream(path);
    stream.byte();
    const int kind = stream.byte() - '0';
    const int width = stream.number();
    const Shape shape{kind % 3 == 0 ? 3 : 1, stream.number(), width};
    const int white = kind % 3 == 1 ? 1 : stream.number();
    stream.byte();
    requireWithinLimit(shape, path.string());
    if (shape.pixels() == 0 || white == 0 || white > largestWhite
        || shape.values() / (kind == 4 ? 8 : 1) > std::filesystem::file_size(path))
        throw stream.damaged();

    const auto channels = static_cast<std::size_t>(shape.channels);
    std::vector<float> values(shape.values());
    std::vector<int> row(channels * width);
    for (std::size_t first = 0; first < shape.pixels(); first += width) {
        readNetpbmRow(stream, kind, white, row);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            for (std::size_t x = 0; std::cmp_less(x, width); ++x)
                values[(channel * shape.pixels()) + first + x] =
                    static_cast<float>(row[(x * channels) + channel]) / static_cast<float>(white);
        }
    }
    if (stream.hasAnotherPicture())
        throw Error("{} holds several pictures. Save them as pages of a TIFF file, or each on its own.", path.string());
    return {{shape, std::move(values)}, white};
}

namespace {

std::string encodeBitmap(const Image& image)
{
    std::string bytes = fmt::format("P4\n{} {}\n", image.width(), image.height());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); x += 8) {
            unsigned bits = 0;
            for (int bit = x; bit < x + 8; ++bit)
                bits = (bits * 2) + (bit < image.width() && image.at(0, y, bit) < 0.5F ? 1 : 0);
            bytes += static_cast<char>(bits);
        }
    }
    return bytes;
}

} // namespace

std::string encodeNetpbm(const Netpbm& picture)
{
    const auto& [image, white] = picture;
    if (white == 1 && image.channels() == 1)
        return encodeBitmap(image);
    std::string bytes =
        fmt::format("P{}\n{} {}\n{}\n", image.channels() == 1 ? 5 : 6, image.width(), image.height(), white);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            for (int channel = 0; channel < image.channels(); ++channel) {
                const long value =
                    std::lrint(std::clamp(image.at(channel, y, x), 0.0F, 1.0F) * static_cast<float>(white));
                if (white > 255)
                    bytes += static_cast<char>(value / 256);
                bytes += static_cast<char>(value % 256);
            }
        }
    }
    return bytes;
}

} // namespace priorscope
