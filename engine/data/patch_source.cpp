#include "engine/data/patch_source.h"

#include "engine/base/tensor_image.h"
#include "engine/train/streams.h"

#include <ATen/ops/cat.h>

namespace priorscope {
namespace {

constexpr double valuesPerMegabyte = 1e6 / sizeof(float);

at::Tensor randomCrop(at::Tensor picture, std::int64_t side, Random& random)
{
    for (const std::int64_t axis : {2, 3}) {
        const std::int64_t length = std::min(side, picture.size(axis));
        picture = picture.narrow(axis, random.below(picture.size(axis) - length + 1), length);
    }
    return picture;
}

bool isHeldOut(std::size_t rank, std::size_t count)
{
    constexpr std::size_t fewestToSpareOne = 5;
    return count >= fewestToSpareOne && (rank + 1) % std::min(picturesPerHeldOut, count) == 0;
}

Error noneUsable(const Dataset& data)
{
    return Error("No picture of {} can be used. Choose other data or a smaller patch.", data.title);
}

} // namespace

PatchSource::PatchSource(Dataset data, const TrainOptions& options, Notify notify, const std::stop_token& stop)
    : m_data(std::move(data)), m_options(options), m_notify(std::move(notify))
{
    double values = 0;
    for (const Shape& shape : m_data.shapes)
        values += static_cast<double>(shape.pixels()) * options.channelCount();
    m_streaming = !m_data.files.empty() && values > options.memory * valuesPerMegabyte;

    const std::vector<std::size_t> usable = usablePictures(stop);
    std::vector<std::size_t> heldOut;
    for (std::size_t rank = 0; rank < usable.size(); ++rank)
        (isHeldOut(rank, usable.size()) ? heldOut : m_training).push_back(usable[rank]);
    m_pictureCount = usable.size();
    m_heldOut = drawHeldOut(heldOut, stop);
    if (!m_heldOut.defined())
        m_heldOut = drawHeldOut(m_training, stop);
    if (!m_heldOut.defined())
        throw noneUsable(m_data);
    if (m_streaming)
        planStreaming();
}

std::vector<std::size_t> PatchSource::usablePictures(const std::stop_token& stop)
{
    std::vector<std::size_t> usable;
    for (std::size_t index = 0; index < m_data.shapes.size(); ++index) {
        throwIfStopped(stop);
        const Shape& shape = m_data.shapes[index];
        const bool onDisk = !m_data.files.empty();
        if (std::min(shape.height, shape.width) < m_options.patch) {
            if (onDisk)
                skip(index, fmt::format("{} is {}, smaller than a patch of {}.", m_data.files[index].string(),
                                        sizeText(shape), m_options.patch));
        } else if (!onDisk || m_streaming || picture(index).defined()) {
            usable.push_back(index);
        }
    }
    return usable;
}

void PatchSource::planStreaming()
{
    constexpr double mostCrops = 256;
    constexpr int leastCropSide = 512;
    constexpr double decodedPerTrainedPixel = 100; // on a CPU, decoding then takes about a fifth of the time

    const std::vector<std::size_t> sorted = m_training;
    const at::Tensor order = Random(m_options.seed, streams::order).permutation(std::ssize(sorted));
    double meanPixels = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        m_training[i] = sorted[static_cast<std::size_t>(order.data_ptr<std::int64_t>()[i])];
        meanPixels += static_cast<double>(m_data.shapes[sorted[i]].pixels()) / static_cast<double>(sorted.size());
    }
    m_cropSide = std::max(leastCropSide, 2 * m_options.patch);
    const auto cropValues = static_cast<double>(m_cropSide * m_cropSide * m_options.channelCount());
    m_window = static_cast<std::int64_t>(std::clamp(m_options.memory * valuesPerMegabyte / cropValues, 1.0, mostCrops));
    m_picturesPerStep =
        m_options.batch * std::min(1.0, decodedPerTrainedPixel * m_options.patch * m_options.patch / meanPixels);
}

at::Tensor PatchSource::drawHeldOut(const std::vector<std::size_t>& pictures, const std::stop_token& stop)
{
    constexpr int pixelBudget = 80'000;
    const auto count = static_cast<std::size_t>(std::clamp(pixelBudget / (m_options.patch * m_options.patch), 6, 32));
    const std::size_t sources = std::min(count, pictures.size());
    Random random(0, streams::heldOut);
    std::vector<std::vector<at::Tensor>> patchesOfEach;
    for (std::size_t source = 0; source < sources; ++source) {
        throwIfStopped(stop);
        if (const at::Tensor whole = picture(pictures[source * pictures.size() / sources]); whole.defined()) {
            std::vector<at::Tensor>& patches = patchesOfEach.emplace_back(count);
            std::ranges::generate(patches, [&] { return randomCrop(whole, m_options.patch, random).clone(); });
        }
    }
    if (patchesOfEach.empty())
        return {};
    std::vector<at::Tensor> chosen(count);
    for (std::size_t i = 0; i < count; ++i)
        chosen[i] = patchesOfEach[i % patchesOfEach.size()][i];
    return at::cat(chosen).contiguous();
}

void PatchSource::skip(std::size_t index, const std::string& why)
{
    if (m_skipped.insert(index).second && m_notify)
        m_notify("Skipped. " + why);
}

at::Tensor PatchSource::picture(std::size_t index)
{
    if (const auto kept = m_resident.find(index); kept != m_resident.end())
        return kept->second;
    if (m_skipped.contains(index))
        return {};
    try {
        at::Tensor pixels = toTensor(withChannels(m_data.read(index), m_options.planeCount()));
        if (std::min(pixels.size(2), pixels.size(3)) < m_options.patch)
            throw Error("{} has become smaller than a patch.", m_data.files.at(index).string());
        if (!m_streaming && !m_data.files.empty())
            m_resident[index] = pixels;
        return pixels;
    } catch (const Error& error) {
        skip(index, error.what());
        return {};
    }
}

at::Tensor PatchSource::streamed(std::int64_t position, const std::stop_token& stop)
{
    at::Tensor& crop = m_crops[position];
    for (std::size_t tried = 0; !crop.defined(); ++tried) {
        throwIfStopped(stop);
        if (tried == m_training.size())
            throw noneUsable(m_data);
        const at::Tensor whole = picture(m_training[(static_cast<std::size_t>(position) + tried) % m_training.size()]);
        Random random(m_options.seed, streams::crop(position));
        if (whole.defined())
            crop = randomCrop(whole, m_cropSide, random).clone();
    }
    return crop;
}

at::Tensor PatchSource::draw(int step, Random& random, const std::stop_token& stop)
{
    const auto first = static_cast<std::int64_t>(step * m_picturesPerStep);
    std::erase_if(m_crops, [&](const auto& crop) { return crop.first < first || crop.first >= first + m_window; });

    std::vector<at::Tensor> patches(static_cast<std::size_t>(m_options.batch));
    for (at::Tensor& patch : patches) {
        const at::Tensor whole =
            m_streaming ? streamed(first + random.below(m_window), stop)
                        : picture(m_training[static_cast<std::size_t>(random.below(std::ssize(m_training)))]);
        patch = randomCrop(whole, m_options.patch, random);
        if (m_options.augment != Augment::None && random.below(2) == 1)
            patch = patch.flip(3);
        if (m_options.augment == Augment::Turns)
            patch = patch.rot90(random.below(4), {2, 3});
    }
    return at::cat(patches).contiguous();
}

} // namespace priorscope
