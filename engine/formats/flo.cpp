#include "engine/formats/flo.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/tensor_image.h"

#include <ATen/ops/empty.h>

#include <cstring>

namespace priorscope {
namespace {

struct FloHeader {
    float tag;
    std::int32_t width;
    std::int32_t height;
};

constexpr float floTag = 202021.25F; // "PIEH"

} // namespace

Image readFlo(const Path& path)
{
    FloHeader header{};
    const std::string start = readFileStart(path, sizeof header);
    std::memcpy(&header, start.data(), start.size());
    if (header.tag != floTag)
        throw Error("{} is not a .flo file: it does not start with PIEH. Use Middlebury's format.", path.string());
    requireWithinLimit({2, std::max(header.height, 0), std::max(header.width, 0)}, path.string());
    const std::string bytes = readFile(path, (8 * mostPixelsInPage) + sizeof header);
    const std::string_view body = std::string_view(bytes).substr(std::min(sizeof header, bytes.size()));
    const double expected = 2.0 * sizeof(float) * header.width * header.height;
    if (header.width < 1 || header.height < 1 || static_cast<double>(body.size()) != expected)
        throw Error("{} is cut short or damaged: it should hold {} x {} vectors, but has {} bytes for them. Use a "
                    "complete copy.",
                    path.string(), header.width, header.height, body.size());
    const at::Tensor vectors = at::empty({1, header.height, header.width, 2});
    std::memcpy(vectors.data_ptr(), body.data(), body.size());
    return toImage(vectors.permute({0, 3, 1, 2}));
}

std::string encodeFlo(const Image& flow)
{
    const FloHeader header{floTag, flow.width(), flow.height()};
    const at::Tensor vectors = toTensor(flow).permute({0, 2, 3, 1}).contiguous();
    std::string bytes(sizeof header + vectors.nbytes(), '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(&bytes[sizeof header], vectors.data_ptr(), vectors.nbytes());
    return bytes;
}

void requireFloDestination(const Path& path)
{
    if (extensionOf(path) != ".flo")
        throw UsageError("A flow is written in Middlebury's format. End the name {} with .flo.", path.string());
    requireWritable(path);
}

} // namespace priorscope
