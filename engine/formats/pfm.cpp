#include "engine/formats/pfm.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/tensor_image.h"

#include <ATen/ops/empty.h>

#include <cstring>
#include <regex>

namespace priorscope {

Image readPfm(const Path& path)
{
    constexpr std::size_t longestHeader = 400;
    const std::string start = readFileStart(path, longestHeader);
    const std::regex pattern(R"(P([fF])\s+(?:#[^\n]*\n\s*)*(\d{1,9})\s+(\d{1,9})\s+(-?)[\d.eE+-]+(?:\r\n|\s))");
    std::smatch header;
    if (!std::regex_search(start, header, pattern, std::regex_constants::match_continuous))
        throw Error("{} is not a PFM file: it does not start with Pf or PF and a size.", path.string());
    const Shape shape{header[1] == "F" ? 3 : 1, std::stoi(header[3]), std::stoi(header[2])};
    requireWithinLimit(shape, path.string());
    const std::string bytes = readFileStart(path, longestHeader + (shape.values() * sizeof(float)));
    const std::string_view body = std::string_view(bytes).substr(std::min(header[0].str().size(), bytes.size()));
    if (shape.pixels() == 0 || body.size() / sizeof(float) < shape.values())
        throw Error("{} is cut short: it should hold {} pixels. Use a complete copy.", path.string(), sizeText(shape));

    at::Tensor stored = at::empty({1, shape.height, shape.width, shape.channels, sizeof(float)}, at::kByte);
    std::memcpy(stored.data_ptr(), body.data(), stored.nbytes());
    if (const bool bigEndian = header[4].length() == 0; bigEndian)
        stored = stored.flip(4).contiguous();
    return toImage(stored.view(at::kFloat).squeeze(4).flip(1).permute({0, 3, 1, 2}));
}

std::string encodePfm(const Image& image)
{
    const at::Tensor stored = toTensor(image).flip(2).permute({0, 2, 3, 1}).contiguous();
    return fmt::format("P{}\n{} {}\n-1.0\n", image.channels() == 3 ? 'F' : 'f', image.width(), image.height())
        .append(static_cast<const char*>(stored.data_ptr()), stored.nbytes());
}

} // namespace priorscope
