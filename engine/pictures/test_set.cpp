#include "engine/pictures/test_set.h"

#include "engine/formats/idx.h"
#include "engine/formats/text.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/ssim.h"
#include "engine/restore/psnr.h"

#include <regex>

namespace priorscope {
namespace {

std::vector<Path> listFiles(const Path& data, const TestSetOptions& options)
{
    if (!std::filesystem::is_directory(data))
        return {data};
    std::vector<Path> all = listPictures(data);
    if (options.list.empty())
        return all;

    const std::string text = readText(options.list);
    const std::regex line(R"([ \t"]*([^\n]{0,255}[^\s"]))"); // without outer spaces, or a spreadsheet's quotes
    std::vector<Path> chosen;
    for (auto match = std::sregex_iterator(text.begin(), text.end(), line); match != std::sregex_iterator(); ++match) {
        const std::string name = (*match)[1];
        const auto found =
            std::ranges::find_if(all, [&](const Path& file) { return file.filename() == name || file.stem() == name; });
        if (found == all.end())
            throw Error("The list {} names \"{}\", which is not in {}. Put one name on each line.", options.list,
                        name.c_str(), data.string());
        chosen.push_back(*found);
    }
    if (chosen.empty())
        throw Error("The list {} is empty. Put one picture's name on each line.", options.list);
    return chosen;
}

Image prepared(Image image, const TestSetOptions& options)
{
    if (options.crop)
        image = centralCrop(image, *options.crop, *options.crop);
    return options.grey ? withChannels(image, 1) : image;
}

} // namespace

std::vector<TestPicture> listTestSet(const Path& data, const TestSetOptions& options)
{
    std::vector<TestPicture> pictures;
    if (std::filesystem::is_directory(data) || std::ranges::contains(readableExtensions(), extensionOf(data))) {
        for (const Path& file : listFiles(data, options))
            pictures.push_back({file.filename().string(), [=] { return prepared(readPicture(file).pixels, options); }});
    } else {
        const auto idx = std::make_shared<const IdxFile>(data);
        for (std::size_t index = 0; index < idx->count(); ++index)
            pictures.push_back({std::to_string(index), [=] { return prepared(idx->picture(index), options); }});
    }
    if (options.limit && *options.limit < std::ssize(pictures))
        pictures.resize(static_cast<std::size_t>(*options.limit));
    return pictures;
}

Score scoreRestoration(Restorer& restorer, RestoreRequest request, const DamageOptions& damage, std::uint64_t stream,
                       bool estimateSigma, const std::stop_token& stop)
{
    const Image clean = groundTruth(request.observation);
    // A camera's noise must be recognised, as it is in a photograph.
    const auto told = request.observation.noise == NoiseModel::Camera ? std::nullopt : request.observation.noise;
    request.observation = degrade(request.observation, damage, stream);
    if (estimateSigma) {
        request.observation.sigma.reset();
        request.observation.peak.reset();
        request.observation.noise = told;
    }
    const RestoreSummary summary = restorer.restore(request, {}, stop);
    throwIfStopped(stop);
    return {psnr(preview(request.observation), clean), psnr(summary.picture, clean), ssim(summary.picture, clean),
            summary.seconds, summary.settings};
}

} // namespace priorscope
