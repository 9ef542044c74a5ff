#include "engine/data/dataset.h"

#include "engine/base/error.h"
#include "engine/data/named_datasets.h"
#include "engine/formats/idx.h"
#include "engine/formats/npy.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace priorscope {
namespace {

namespace fs = std::filesystem;

/// Sorted, without hidden files and folders.
std::vector<Path> filesUnder(const Path& folder, const std::stop_token& stop)
{
    std::vector<Path> files;
    std::error_code failure;
    std::error_code ignored;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, failure), end;
         entry != end; entry.increment(failure)) {
        throwIfStopped(stop);
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (!entry->is_directory(ignored))
            files.push_back(entry->path());
    }
    if (failure)
        throw Error("Cannot read the folder {}: {}. Check its permissions.", folder.string(), failure.message());
    std::ranges::sort(files);
    return files;
}

/// A float file in other units would swamp every other picture's gradient.
Image inUnitRange(Image picture, const Path& file)
{
    const auto [low, high] = std::ranges::minmax(picture.values());
    if (low < -1 || high > 2)
        throw Error("{} has values from {:.4g} to {:.4g}. Scale it to 0..1.", file.string(), low, high);
    return picture;
}

Dataset openIdx(const Path& file)
{
    const auto idx = std::make_shared<const IdxFile>(file);
    // Every such dataset has the same file names, so the folder's says more.
    return {fs::canonical(file).parent_path().filename().string(), std::vector(idx->count(), idx->shape()),
            [idx](std::size_t index) { return idx->picture(index); }};
}

Dataset openFolder(const Path& folder, const PictureReader& reader, const Notify& notify, const std::stop_token& stop)
{
    Dataset data{fs::canonical(folder).filename().string(), {}, {}};
    const std::vector<Path> files = filesUnder(folder, stop);
    if (std::optional<Dataset> pairs = reader.findPairs ? reader.findPairs(files, notify, stop) : std::nullopt) {
        pairs->title = data.title;
        return *pairs;
    }
    for (const Path& file : files) {
        throwIfStopped(stop);
        if (!std::ranges::contains(reader.extensions, extensionOf(file)))
            continue;
        try {
            const Shape shape = reader.shape(file);
            if (shape.channels != 1 && shape.channels != 3)
                throw Error("{} is neither grey nor colour.", file.string());
            data.shapes.push_back(shape);
            data.files.push_back(file);
        } catch (const Error& error) {
            if (notify)
                notify(fmt::format("Skipped. {}", error.what()));
        }
    }
    if (!data.files.empty()) {
        data.read = [pictures = data.files, read = reader.pixels](std::size_t index) {
            return inUnitRange(read(pictures[index]), pictures[index]);
        };
        return data;
    }
    for (const Path& file : files) {
        if (file.parent_path() / "" == folder / "" && file.filename().string().starts_with("train-images"))
            return openIdx(file);
    }
    throw Error("The folder {} holds no pictures that can be used. Choose one with files that end in: {}.",
                folder.string(), fmt::join(reader.extensions, " "));
}

} // namespace

int Dataset::typicalSide() const
{
    std::vector<int> sides(shapes.size());
    std::ranges::transform(shapes, sides.begin(),
                           [](const Shape& shape) { return std::min(shape.height, shape.width); });
    const auto middle = sides.begin() + ((std::ssize(sides) - 1) / 2);
    std::ranges::nth_element(sides, middle);
    return *middle;
}

bool Dataset::showsObjects() const
{
    constexpr int largestObject = 32;
    return typicalSide() <= largestObject;
}

bool Dataset::hasColour() const
{
    return std::ranges::any_of(shapes, [](const Shape& shape) { return shape.channels > 1; });
}

PictureReader PictureReader::npyOnly()
{
    const auto pixels = [](const Path& file) {
        Image image = readNpy(file).image;
        requireFinite(image, file.string());
        return image;
    };
    return {{".npy"}, [pixels](const Path& file) { return pixels(file).shape(); }, pixels};
}

Dataset datasetOf(std::vector<Image> pictures)
{
    std::vector<Shape> shapes(pictures.size());
    std::ranges::transform(pictures, shapes.begin(), &Image::shape);
    return {"pictures", shapes, [pictures = std::move(pictures)](std::size_t index) { return pictures[index]; }};
}

Dataset openPath(const Path& path, const PictureReader& reader, const Notify& notify, const std::stop_token& stop)
{
    return fs::is_directory(path) ? openFolder(path, reader, notify, stop) : openIdx(path);
}

Dataset openDataset(const std::string& data, const PictureReader& reader, const Notify& notify,
                    const std::stop_token& stop)
{
    const NamedDataset* named = fs::exists(data) ? nullptr : findNamedDataset(data);
    return named != nullptr ? named->open(reader, notify, stop) : openPath(data, reader, notify, stop);
}

} // namespace priorscope
