#include "engine/formats/pth.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/formats/pickle.h"

#include <ATen/ops/empty.h>
#include <algorithm>
#include <caffe2/serialize/inline_container.h>
#include <numeric>

namespace priorscope {
namespace {

using Value = SortedJson;
using Storages = std::map<std::string, std::string>;

/// A storage's id is ("storage", class, key, device, count).
at::ScalarType typeOf(const Value& storage)
{
    static const std::map<std::string, at::ScalarType> types{
        {"torch.FloatStorage", at::kFloat}, {"torch.DoubleStorage", at::kDouble},
        {"torch.HalfStorage", at::kHalf},   {"torch.BFloat16Storage", at::kBFloat16},
        {"torch.LongStorage", at::kLong},   {"torch.IntStorage", at::kInt},
        {"torch.ByteStorage", at::kByte},   {"torch.BoolStorage", at::kBool}};
    const auto found = types.find(storage.at(1).get<std::string>());
    if (found == types.end())
        throw Error("it has a tensor of an unknown type");
    return found->second;
}

struct Contents {
    std::map<std::string, const Value*> tensors;
    std::map<std::string, std::string> numbers;

    void collect(const Value& value, const std::string& name, int depth = 0) // NOLINT(misc-no-recursion): bounded
    {
        constexpr int deepest = 8;
        if (value.contains(pickledTensorKey)) {
            tensors[name] = &value[pickledTensorKey];
        } else if (value.is_number()) {
            numbers[name] = value.dump();
        } else if (value.is_object() && depth < deepest) {
            for (const auto& [key, item] : value.items())
                collect(item, name.empty() ? key : fmt::format("{}.{}", name, key), depth + 1);
        }
    }
};

/// After the pickles, each storage is its count and its values.
Storages takeStorages(std::string_view& bytes, const Contents& contents)
{
    std::map<std::string, std::size_t> sizes;
    for (const auto& [name, arguments] : contents.tensors)
        sizes[arguments->at(0).at(2).get<std::string>()] = c10::elementSize(typeOf(arguments->at(0)));
    Storages storages;
    for (const Value& key : takePickle(bytes)) {
        const auto size = sizes.find(key.get<std::string>());
        const std::uint64_t count = takeUnsigned(bytes, 8);
        if (size == sizes.end() || count > bytes.size())
            throw Error("it is cut short, or holds tensors outside its dictionaries");
        storages[size->first] = takeBytes(bytes, count * size->second);
    }
    return storages;
}

/// The arguments are (storage, offset, sizes, strides, ...).
at::Tensor rebuild(const Value& arguments, const std::string& bytes)
{
    const at::ScalarType type = typeOf(arguments.at(0));
    const at::Tensor flat = at::empty({static_cast<std::int64_t>(bytes.size() / c10::elementSize(type))}, type);
    bytes.copy(static_cast<char*>(flat.data_ptr()), flat.nbytes());
    const auto sizes = arguments.at(2).get<std::vector<std::int64_t>>();
    const auto strides = arguments.at(3).get<std::vector<std::int64_t>>();
    const auto offset = arguments.at(1).get<std::int64_t>();
    // LibTorch's own check of the bounds can overflow.
    const auto fits = [&](std::int64_t number) {
        return number >= 0 && number <= std::max<std::int64_t>(flat.numel(), 1);
    };
    if (sizes.size() > 8 || !fits(offset) || !std::ranges::all_of(sizes, fits) || !std::ranges::all_of(strides, fits)
        || std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies()) > static_cast<double>(flat.numel()))
        throw Error("it has a tensor that is larger than its data");
    const at::Tensor view = flat.as_strided(sizes, strides, offset);
    return view.to(at::kFloat).contiguous();
}

TensorFile decodePth(const Path& path, std::string_view bytes)
{
    Contents contents;
    Value root;
    Storages storages;
    if (bytes.starts_with("PK")) {
        caffe2::serialize::PyTorchStreamReader archive(path.string());
        const auto record = [&](const std::string& name) {
            const auto [data, size] = archive.getRecord(name);
            return std::string(static_cast<const char*>(data.get()), size);
        };
        const std::string pickle = record("data.pkl");
        std::string_view rest = pickle;
        root = takePickle(rest);
        contents.collect(root, {});
        for (const auto& [name, arguments] : contents.tensors) {
            const auto key = arguments->at(0).at(2).get<std::string>();
            if (!storages.contains(key))
                storages[key] = record("data/" + key);
        }
    } else {
        if (!bytes.starts_with("\x80\x02\x8a"))
            throw Error("it has another format");
        for (int preamble = 0; preamble < 3; ++preamble)
            takePickle(bytes);
        root = takePickle(bytes);
        contents.collect(root, {});
        storages = takeStorages(bytes, contents);
    }
    TensorFile file{{}, contents.numbers};
    std::size_t copied = 0;
    for (const auto& [name, arguments] : contents.tensors) {
        const std::string& storage = storages[arguments->at(0).at(2).get<std::string>()];
        copied += storage.size();
        if (copied > mostPriorBytes)
            throw Error("its tensors are over the limit of {} MB", mostPriorBytes / 1'000'000);
        file.tensors[name] = rebuild(*arguments, storage);
    }
    return file;
}

} // namespace

TensorFile readPth(const Path& path)
{
    const std::string bytes = readFile(path, mostPriorBytes);
    std::string cause = "it is damaged";
    try {
        return decodePth(path, bytes);
    } catch (const Error& error) {
        cause = error.what();
    } catch (const Value::exception&) { // NOLINT(bugprone-empty-catch): the cause above fits
    } catch (const c10::Error&) {       // NOLINT(bugprone-empty-catch)
    }
    throw Error("Cannot read {} as a PyTorch checkpoint: {}. Choose a complete TDV checkpoint.", path.string(), cause);
}

} // namespace priorscope
