#include "engine/formats/npy.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/tensor_image.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <regex>

namespace priorscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t versionBytes = 2;
constexpr std::size_t longestNpyHeader = 4096;
constexpr int mostChannels = 64;

struct NpyHeader {
    std::string type;
    bool bigEndian = false;
    bool columnMajor = false;
    Shape shape;
};

/// Removes the header from the front of `bytes`.
NpyHeader takeHeader(std::string_view& bytes)
{

    std::uint32_t length = 0;
    if (!bytes.starts_with(magic) || bytes.size() < magic.size() + versionBytes + sizeof(length))
        throw Error("it is not a NumPy array");
    const std::size_t lengthBytes = bytes[magic.size()] == 1 ? 2 : 4;
    bytes.remove_prefix(magic.size() + versionBytes);
    std::memcpy(&length, bytes.data(), lengthBytes);
    if (length > longestNpyHeader || lengthBytes + length > bytes.size())
        throw Error("its header is damaged");
    const std::string text(bytes.substr(lengthBytes, length));
    bytes.remove_prefix(lengthBytes + length);

    std::smatch type;
    std::smatch shape;
    if (!std::regex_search(text, type, std::regex(R"('descr': *'([<>|=])(\w+)')")))
        throw Error("it does not hold plain numbers");
    const std::string extent = R"( *([1-9]\d{0,8}) *)";
    if (!std::regex_search(text, shape, std::regex(fmt::format(R"('shape': *\({0},{0}(?:,{0})?,? *\))", extent))))
        throw Error("its shape is not height x width or height x width x channels");
    if (shape[3].matched && std::stoi(shape[3]) > mostChannels)
        throw Error("its last axis has {} entries, too many to be the channels", shape[3].str());
    return {type[2],
            type[1] == ">",
            std::regex_search(text, std::regex("'fortran_order': *True")),
            {shape[3].matched ? std::stoi(shape[3]) : 1, std::stoi(shape[1]), std::stoi(shape[2])}};
}

struct NpyType {
    at::ScalarType stored; ///< Signed in place of the wider unsigned types, which old versions of LibTorch lack.
    double lowest = 0;
    double highest = 0; ///< 0 for a floating-point type.
    SampleDepth depth = SampleDepth::Float;
};

const NpyType& npyType(const std::string& code)
{
    static const std::map<std::string, NpyType> types{{"f2", {at::kHalf}},
                                                      {"f4", {at::kFloat}},
                                                      {"f8", {at::kDouble}},
                                                      {"b1", {at::kByte, 0, 1}},
                                                      {"u1", {at::kByte, 0, 255, SampleDepth::Bits8}},
                                                      {"u2", {at::kShort, 0, 65'535, SampleDepth::Bits16}},
                                                      {"u4", {at::kInt, 0, 0x1p32 - 1}},
                                                      {"u8", {at::kLong, 0, 0x1p62}},
                                                      {"i1", {at::kChar, -128, 127}},
                                                      {"i2", {at::kShort, -32'768, 32'767}},
                                                      {"i4", {at::kInt, -0x1p31, 0x1p31 - 1}},
                                                      {"i8", {at::kLong, -0x1p62, 0x1p62}}};
    const auto found = types.find(code);
    if (found == types.end())
        throw Error("its type, {}, is not supported", code);
    return found->second;
}

NpyArray decodeNpy(std::string_view bytes)
{
    const NpyHeader header = takeHeader(bytes);
    const auto [channels, height, width] = header.shape;
    const NpyType& type = npyType(header.type);
    const std::size_t valueBytes = c10::elementSize(type.stored);
    if (bytes.size() / valueBytes / static_cast<std::size_t>(channels) < header.shape.pixels())
        throw Error("it is cut short");

    at::Tensor raw =
        at::empty({static_cast<std::int64_t>(header.shape.values()), static_cast<std::int64_t>(valueBytes)}, at::kByte);
    bytes.copy(static_cast<char*>(raw.data_ptr()), raw.nbytes());
    if (header.bigEndian)
        raw = raw.flip(1).contiguous();
    at::Tensor values = raw.view(type.stored).to(at::kFloat);
    if (header.type == "u2" || header.type == "u4")
        values = values.add(values.lt(0), type.highest + 1);
    values = header.columnMajor ? values.view({1, channels, width, height}).transpose(2, 3)
                                : values.view({1, height, width, channels}).permute({0, 3, 1, 2});
    return {toImage(values.div(fullScale(type.depth))), type.depth, header.type};
}

} // namespace

NpyArray readNpy(const Path& path)
{
    const auto explained = [&](const auto& read, std::string_view bytes) {
        try {
            return read(bytes);
        } catch (const Error& error) {
            throw Error("Cannot read {}: {}. Save it with numpy.save as float32, height x width (x channels).",
                        path.string(), error.what());
        }
    };
    const Shape shape = explained(takeHeader, readFileStart(path, 2 * longestNpyHeader)).shape;
    requireWithinLimit(shape, path.string());
    return explained(decodeNpy, readFileStart(path, (2 * longestNpyHeader) + (shape.values() * sizeof(double))));
}

std::string encodeNpy(const Image& image, const std::string& type)
{
    constexpr std::size_t headerBytes = 128;
    constexpr std::size_t textBytes = headerBytes - magic.size() - versionBytes - 2;
    const std::string text =
        fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type, image.height(),
                    image.width(), image.channels() == 1 ? "" : fmt::format(", {}", image.channels()));
    std::string bytes(magic);
    bytes += {1, 0, static_cast<char>(textBytes), 0};
    bytes += fmt::format("{:<{}}\n", text, textBytes - 1);

    const auto [stored, lowest, highest, depth] = npyType(type);
    at::Tensor values = toTensor(image).permute({0, 2, 3, 1});
    if (highest > 0)
        values = values.to(at::kDouble).mul_(fullScale(depth)).round_().clamp_(lowest, highest).to(at::kLong);
    values = values.to(stored).contiguous();
    return bytes.append(static_cast<const char*>(values.data_ptr()), values.nbytes());
}

} // namespace priorscope
