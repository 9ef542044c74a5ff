#include "engine/pictures/batch.h"

#include "engine/pictures/dust.h"
#include "engine/pictures/masks.h"

#include <glib.h>
#include <set>

namespace priorscope {
namespace {

namespace fs = std::filesystem;

/// Many file systems take names for one that differ only in case, or in how an accent is encoded.
std::string folded(const Path& name)
{
    using Text = std::unique_ptr<char, decltype(&g_free)>;
    const Text valid(g_utf8_make_valid(name.c_str(), -1), g_free);
    const Text lower(g_utf8_casefold(valid.get(), -1), g_free);
    return Text(g_utf8_normalize(lower.get(), -1, G_NORMALIZE_NFD), g_free).get();
}

RestoreRequest requestFor(const Stack& stack, int index, const FileSettings& settings)
{
    const Picture plane = stack.plane(index);
    RestoreRequest request = settings.request;
    request.observation.mask = stack.maskFor(index, request.observation.mask);
    request.observation = plane.observed(request.observation);
    if (stack.size() > 1)
        request.reference = {};
    if (settings.dustSensitivity) {
        Image& mask = request.observation.mask;
        if (!mask.empty())
            requireConsistent(request.observation);
        mask = joinedMasks(mask, findDust(plane.pixels, *settings.dustSensitivity));
    }
    return request;
}

/// A stack often has empty slices, whose noise cannot be estimated.
bool isBlank(const Observation& observation)
{
    const std::span<const float> values = observation.image.values();
    return canEstimateNoise(observation.task)
           && std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

} // namespace

RestoredFile restoreStack(Restorer& restorer, const Stack& stack, const FileSettings& settings,
                          const std::function<void(double)>& progressed, const std::stop_token& stop)
{
    std::vector<Picture> planes;
    RestoreSummary first;
    for (int index = 0; index < stack.size(); ++index) {
        RestoreRequest request = requestFor(stack, index, settings);
        if (stack.size() > 1 && isBlank(request.observation)) {
            planes.push_back(stack.plane(index));
            continue;
        }
        if (progressed)
            request.progressed = [&](double done) { progressed((index + done) / stack.size()); };
        const RestoreSummary summary = restorer.restore(request, {}, stop);
        throwIfStopped(stop);
        planes.push_back(stack.plane(index).restored(summary.picture, settings.request.observation));
        if (first.picture.empty())
            first = summary;
        else
            first.seconds += summary.seconds;
    }
    return {stack.pagesWith(planes), first};
}

std::vector<BatchItem> planBatch(const Path& input, const Path& output)
{
    std::vector<Path> files = listPictures(input);
    if (std::error_code absent; fs::equivalent(input, output, absent))
        throw UsageError("The results would replace the originals in {}. Choose another folder for them.",
                         input.string());
    createFolder(output);

    const auto keepsFormat = [](const Path& file) {
        return std::ranges::contains(writableExtensions(), extensionOf(file));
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
            const Stack stack(readPages(item.input));
            requirePictureDestination(item.output, stack.pages());
            if (fs::is_symlink(item.output)
                && isSameFile(fs::weakly_canonical(item.output).parent_path(), item.input.parent_path()))
                throw Error("{} is a link to an original. Remove it first.", item.output.string());
            const auto show = [&](double share) { observer.progressed(done + share, item); };
            const RestoredFile result = restoreStack(restorer, stack, settings, show, stop);
            stagePages(item.output, result.pages).commit();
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
