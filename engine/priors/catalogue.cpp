#include "engine/priors/catalogue.h"

#include "engine/base/image.h"
#include "engine/base/options_json.h"
#include "engine/formats/text.h"
#include "engine/priors/classical.h"
#include "engine/priors/script.h"

#include <charconv>
#include <regex>

namespace priorscope {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::vector<Path>>;

/// NAME-grey.safetensors and NAME-colour.safetensors are the variants of the prior NAME.
Files filesIn(const Path& folder)
{
    const std::regex pattern(R"(([^.].*?)(-grey|-colour)?\.safetensors)");
    Files files;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const std::string fileName = entry.path().filename().string();
        if (std::smatch parts; std::regex_match(fileName, parts, pattern) && !parts[1].str().ends_with(".checkpoint"))
            files[parts[1]].push_back(entry.path());
    }
    return files;
}

/// A shipped prior hides one of the user's that has its name.
Files namedFiles()
{
    Files files = filesIn(resourceFolder() / "priors");
    files.merge(filesIn(ownPriorsFolder()));
    for (const ClassicalPrior& classical : classicalPriors())
        files.erase(std::string(classical.name));
    return files;
}

/// In order of their channel counts.
std::vector<PriorFile> variantsOf(const std::string& nameOrPath)
{
    const auto named = namedFiles();
    std::vector<PriorFile> variants;
    if (const auto found = named.find(nameOrPath); found != named.end()) {
        std::ranges::transform(found->second, std::back_inserter(variants), readPrior);
    } else if (findClassicalPrior(nameOrPath) != nullptr || isScript(nameOrPath)) {
        throw Error("The prior {} has no learned weights. Choose one that Priorscope trained.", nameOrPath);
    } else if (fs::exists(nameOrPath) || Path(nameOrPath).has_extension()) {
        variants.push_back(readPrior(nameOrPath));
    } else {
        std::string names;
        for (const auto& [name, files] : named)
            names += name + ", ";
        for (const ClassicalPrior& classical : classicalPriors())
            names += fmt::format("{}, ", classical.name);
        throw Error("There is no prior named \"{}\". Choose {}or a prior file.", nameOrPath, names);
    }
    std::ranges::sort(variants, {}, [](const PriorFile& prior) { return prior.weights.channels(); });
    return variants;
}

} // namespace

Path ownPriorsFolder()
{
    return userDataFolder() / "priors";
}

PriorFile findPriorFile(const std::string& nameOrPath, int channels)
{
    const std::vector<PriorFile> variants = variantsOf(nameOrPath);
    const auto fitting =
        std::ranges::find(variants, channels, [](const PriorFile& prior) { return prior.weights.channels(); });
    return fitting == variants.end() ? variants.front() : *fitting;
}

std::optional<Path> fileOfOwnPrior(const std::string& nameOrPath, int channels)
{
    if (findClassicalPrior(nameOrPath) != nullptr || filesIn(resourceFolder() / "priors").contains(nameOrPath))
        return std::nullopt;
    const std::vector<Path> variants = filesIn(ownPriorsFolder())[nameOrPath];
    const auto fitting =
        std::ranges::find(variants, channels, [](const Path& file) { return readPrior(file).weights.channels(); });
    if (variants.empty())
        return nameOrPath;
    return fitting == variants.end() ? variants.front() : *fitting;
}

PriorInfo describePrior(const std::string& nameOrPath)
{
    if (const ClassicalPrior* classical = findClassicalPrior(nameOrPath))
        return {nameOrPath, classical->family, std::string(classical->description), "", "classical", {}, {1, 3}};

    if (isScript(nameOrPath))
        return {nameOrPath, PriorFamily::Script, "A TorchScript module", "", "imported", {}, {1, 3}};

    std::vector<PriorFile> variants = variantsOf(nameOrPath);
    PriorFile& first = variants.front();
    PriorInfo info{nameOrPath, first.traits.family, {}, first.provenance["dataset"], first.provenance["objective"]};
    info.description = fmt::format("{}, {}", first.weights.description(), info.objective);
    info.use = first.weights.use();
    const std::string& muText = first.provenance["mu"];
    if (double mu = 0; std::from_chars(muText.data(), std::to_address(muText.end()), mu).ec == std::errc() && mu >= 0) {
        info.mu = mu;
        info.description += fmt::format(", mu = {}", mu);
    }
    for (const PriorFile& variant : variants)
        info.channels.push_back(variant.weights.channels());
    return info;
}

std::optional<std::string> cameraVariantOf(const std::string& nameOrPath, int channels)
{
    if (findClassicalPrior(nameOrPath) != nullptr || isScript(nameOrPath))
        return std::nullopt;
    const std::string name = namedFiles().contains(nameOrPath + "-camera") ? nameOrPath + "-camera" : nameOrPath;
    PriorFile file = findPriorFile(name, channels);
    const Json recipe = parseJsonOrNull(file.provenance["recipe"]);
    const bool suits =
        recipe.contains("noise") && recipe.at("noise") == "camera" && file.weights.channels() == channels;
    return suits ? std::optional(name) : std::nullopt;
}

void requireUse(const std::string& name, Use use, Use wanted)
{
    if (use != wanted)
        throw Error("The prior {} is for {}, not for {}. Choose another from the list of priors.", name, nameOf(use),
                    nameOf(wanted));
}

void requireFitting(const PriorInfo& prior, int channels)
{
    requireUse(prior.name, prior.use, Use::Pictures);
    if (!hasWeights(prior.family) || std::ranges::contains(prior.channels, channels))
        return;
    throw Error("The prior {0} is for {1} pictures, but this picture is {2}. Choose a {2} prior, or tv.", prior.name,
                channelsList(prior, " or "), channelsText(channels));
}

std::string channelsList(const PriorInfo& prior, std::string_view separator)
{
    std::vector<std::string> kinds(prior.channels.size());
    std::ranges::transform(prior.channels, kinds.begin(), channelsText);
    return fmt::to_string(fmt::join(kinds, separator));
}

std::vector<PriorInfo> listPriors(std::optional<Use> use)
{
    std::vector<PriorInfo> priors;
    for (const auto& [name, files] : namedFiles()) {
        try {
            priors.push_back(describePrior(name));
        } catch (const Error&) {
            continue; // one damaged file must not hide the rest; using it by name gives the cause
        }
    }
    std::ranges::stable_partition(priors, [](const PriorInfo& prior) { return prior.name.starts_with("natural"); });
    for (const ClassicalPrior& classical : classicalPriors())
        priors.push_back(describePrior(std::string(classical.name)));
    std::erase_if(priors, [&](const PriorInfo& prior) { return use && prior.use != use; });
    return priors;
}

} // namespace priorscope
