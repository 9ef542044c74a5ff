#include "engine/pictures/batch.h"

#include "engine/pictures/dust.h"
#include "engine/pictures/masks.h"

#include <set>

namespace priorscope {
namespace {

namespace fs = std::filesystem;

/// Many file systems take names that differ only in case for one.
std::string folded(const Path& name)
{
    std::string text = name.string();
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

} // namespace

RestoredFile restorePicture(Restorer& restorer, const Picture& picture, const FileSettings& settings,
                            const std::function<void(double)>& progressed, const std::stop_token& stop)
{
    RestoreRequest request = settings.request;
    request.progressed = progressed;
    request.observation = picture.observed(request.observation);
    if (settings.dustSensitivity) {
        Image& mask = request.observation.mask;
        if (!mask.empty())
            requireConsistent(request.observation);
        mask = joinedMasks(mask, findDust(picture.pixels, *settings.dustSensitivity));
    }
    const RestoreSummary summary = restorer.restore(request, {}, stop);
    throwIfStopped(stop);
    return {picture.restored(summary.picture, settings.request.observation), summary};
}

std::vector<BatchItem> planBatch(const Path& input, const Path& output)
{
    std::vector<Path> files = listPictures(input);
    if (std::error_code absent; fs::equivalent(input, output, absent))
        throw UsageError("The results would replace the originals in {}. Choose another folder for them.",
                         input.string());
    createFolder(output);

    const auto keepsFormat = [](const Path& file) {
        return std::ranges::count(writableExtensions(), extensionOf(file)) > 0;
    };
    std::ranges::stable_partition(files, keepsFormat); // those have the first claim to their names
    std::set<std::string> taken;
    std::vector<BatchItem> items;
    for (const Path& file : files) {
        const Path wanted = file.filename() += keepsFormat(file) ? "" : ".png";
        Path name = wanted;
        for (int copy = 2; !taken.insert(folded(name)).second; ++copy)
            name = fmt::format("{}-{}{}", wanted.stem().string(), copy, wanted.extension().string());
        items.push_back({file, output / name});
    }
    std::ranges::sort(items, {}, &BatchItem::input);
    return items;
}

void restoreBatch(const std::vector<BatchItem>& items, const FileSettings& settings, const BatchObserver& observer,
                  const std::stop_token& stop)
{
    Restorer restorer;
    for (double done = 0; const BatchItem& item : items) {
        throwIfStopped(stop);
        observer.progressed(done, item);
        try {
            requirePictureDestination(item.output);
            const auto show = [&](double share) { observer.progressed(done + share, item); };
            const RestoredFile result = restorePicture(restorer, readPicture(item.input), settings, show, stop);
            writePicture(item.output, result.picture);
            observer.restored(item, result);
        } catch (const Stopped&) {
            throw;
        } catch (const UsageError&) {
            throw;
        } catch (const std::exception& error) {
            observer.failed(item, messageOf(error));
        }
        ++done;
    }
}

bool isDone(const BatchItem& item)
{
    std::error_code absent;
    const fs::file_time_type written = fs::last_write_time(item.output, absent);
    return !absent && written >= fs::last_write_time(item.input, absent);
}

} // namespace priorscope
