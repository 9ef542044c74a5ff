#include "engine/formats/safetensors.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/formats/text.h"

#include <ATen/ops/empty.h>

#include <bit>
#include <cstring>

namespace priorscope {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::size_t lengthBytes = sizeof(std::uint64_t);
constexpr const char* metadataKey = "__metadata__";

at::Tensor decodeTensor(const std::string& name, const SortedJson& entry, std::string_view data)
{
    static const std::map<std::string, at::ScalarType> types{
        {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
    const auto type = types.find(entry.at("dtype").get<std::string>());
    if (type == types.end())
        throw Error("the tensor {} is not of a floating-point type", name);

    const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::size_t, std::size_t>>();
    if (begin > end || end > data.size())
        throw Error("it is cut short");
    auto bytes = static_cast<double>(c10::elementSize(type->second)); // a double cannot overflow
    for (const std::int64_t extent : shape)
        bytes *= extent < 0 ? std::nan("") : static_cast<double>(extent);
    if (bytes != static_cast<double>(end - begin) || shape.size() > deepestNesting
        || std::ranges::any_of(shape, [](std::int64_t extent) { return extent > 1e9; }))
        throw Error("the shape of the tensor {} does not match its data", name);

    const at::Tensor tensor = at::empty(shape, type->second);
    data.copy(static_cast<char*>(tensor.data_ptr()), end - begin, begin);
    return tensor.to(at::kFloat);
}

TensorFile decodeSafetensors(std::string_view bytes)
{
    std::uint64_t headerBytes = 0;
    if (bytes.size() <= lengthBytes || bytes[lengthBytes] != '{')
        throw Error("it has another format");
    std::memcpy(&headerBytes, bytes.data(), lengthBytes);
    bytes.remove_prefix(lengthBytes);
    if (headerBytes > bytes.size())
        throw Error("it is cut short");

    constexpr std::size_t mostKeys = 200'000;
    requireModestJson(bytes.substr(0, headerBytes), mostKeys);

    TensorFile file;
    try {
        const auto header = SortedJson::parse(bytes.substr(0, headerBytes));
        std::int64_t values = 0;
        for (const auto& [name, entry] : header.items()) {
            if (name == metadataKey)
                entry.get_to(file.metadata);
            else
                values += (file.tensors[name] = decodeTensor(name, entry, bytes.substr(headerBytes))).numel();
            if (values > std::ssize(bytes))
                throw Error("its tensors overlap");
        }
    } catch (const SortedJson::exception&) {
        throw Error("its header is damaged");
    } catch (const c10::Error& error) {
        throw Error("{}", messageOf(error));
    }
    return file;
}

} // namespace

at::Tensor requireTensor(const NamedTensors& tensors, const std::string& name, at::IntArrayRef shape)
{
    const auto found = tensors.find(name);
    if (found == tensors.end() || found->second.sizes() != shape)
        throw Error("the filter {} is missing or has the wrong shape", name);
    if (!found->second.isfinite().all().item<bool>())
        throw Error("the filter {} holds NaN or infinite values", name);
    return found->second;
}

TensorFile readSafetensors(const Path& path)
{
    const std::string bytes = readFile(path, mostPriorBytes);
    try {
        return decodeSafetensors(bytes);
    } catch (const Error& error) {
        throw Error("Cannot read {} as a safetensors file: {}. Choose a complete .safetensors file.", path.string(),
                    error.what());
    }
}

void writeSafetensors(const Path& path, const TensorFile& file)
{
    SortedJson header{{metadataKey, file.metadata}};
    std::string data;
    for (const auto& [name, tensor] : file.tensors) {
        const at::Tensor plain = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
        header[name] = {{"dtype", "F32"},
                        {"shape", plain.sizes().vec()},
                        {"data_offsets", {data.size(), data.size() + plain.nbytes()}}};
        data.append(static_cast<const char*>(plain.data_ptr()), plain.nbytes());
    }
    std::string text = header.dump(-1, ' ', false, SortedJson::error_handler_t::replace);
    text.append((lengthBytes - (text.size() % lengthBytes)) % lengthBytes, ' '); // keeps the data aligned

    const auto length = std::bit_cast<std::array<char, lengthBytes>>(static_cast<std::uint64_t>(text.size()));
    writeFileAtomically(path, std::string(length.begin(), length.end()) + text + data);
}

} // namespace priorscope
