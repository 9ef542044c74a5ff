#include "engine/priors/prior_file.h"

#include "engine/base/image.h"
#include "engine/base/options_json.h"
#include "engine/formats/pth.h"
#include "engine/formats/text.h"

#include <charconv>

namespace priorscope {
namespace {

constexpr std::string_view formatName = "priorscope-prior";
constexpr int formatVersion = 1;
constexpr std::string_view expertsPotential = "student-t";

using Metadata = std::map<std::string, std::string>;

std::string takeText(Metadata& metadata, const std::string& key)
{
    auto entry = metadata.extract(key);
    if (entry.empty())
        throw Error("its metadata lacks \"{}\"", key);
    return std::move(entry.mapped());
}

template <class Number>
Number takeNumber(Metadata& metadata, const std::string& key, Number least = std::numeric_limits<Number>::min(),
                  Number most = 1'000'000'000)
{
    const std::string text = takeText(metadata, key);
    const char* const end = std::to_address(text.end());
    Number value = 0;
    const bool valid = std::from_chars(text.data(), end, value).ptr == end && value >= least && value <= most;
    if (!valid)
        throw Error(R"(its metadata has "{}" for "{}", which must be a positive number up to {})", text, key, most);
    return value;
}

PriorTraits takeTraits(Metadata& metadata, PriorFamily family, int features)
{
    constexpr int mostSchemeSteps = 10'000;
    if (!hasWeights(family))
        throw Error("its family has no weights");
    if (family == PriorFamily::ScoreMatched)
        return PriorTraits::scoreMatched(features);
    if (family == PriorFamily::Structured)
        return PriorTraits::structured();

    metadata.insert({{"gain", "1"}, {"centre", "0"}, {"unit", "1"}}); // the published checkpoints have none
    const EnergyFrame frame{takeNumber<double>(metadata, "gain"), takeNumber(metadata, "centre", 0.0),
                            takeNumber<double>(metadata, "unit")};
    const auto sigma = takeNumber<double>(metadata, "sigma");
    if (family == PriorFamily::Discriminative)
        return PriorTraits::discriminative(frame, sigma,
                                           {takeNumber(metadata, "S", 1, mostSchemeSteps),
                                            takeNumber<double>(metadata, "T"), takeNumber<double>(metadata, "lambda")});
    return {family, frame, sigma, takeNumber<double>(metadata, "strength"),
            takeNumber<double>(metadata, "temperature")};
}

void putTraits(Metadata& metadata, const PriorTraits& traits)
{
    const auto put = [&](const char* key, double value) { metadata[key] = fmt::to_string(value); };
    metadata["family"] = nameOf(traits.family);
    if (traits.family == PriorFamily::ScoreMatched || traits.family == PriorFamily::Structured)
        return;
    put("gain", traits.frame.gain);
    put("centre", traits.frame.centre);
    put("unit", traits.frame.unit);
    put("sigma", traits.sigma);
    if (traits.family == PriorFamily::Discriminative) {
        metadata["S"] = std::to_string(traits.scheme.steps);
        put("T", traits.scheme.stoppingTime);
        put("lambda", traits.scheme.lambda);
    } else {
        put("strength", traits.strength);
        put("temperature", traits.temperature);
    }
}

Weights takeWeights(const NamedTensors& tensors, Metadata& metadata, PriorFamily family)
{
    if (family == PriorFamily::Structured) {
        const Json stored = parseJsonOrNull(takeText(metadata, "architecture"));
        if (!stored.is_object())
            throw Error("its architecture is not a JSON object");
        StructuredArchitecture architecture;
        applyJson(stored, architecture);
        return StructuredWeights::fromNamed(tensors, architecture);
    }
    const std::string potential = takeText(metadata, "potential");
    if (potential == expertsPotential)
        return FoeWeights::fromNamed(tensors);
    return TdvWeights::fromNamed(tensors, parseEnum<Potential>(potential, "its potential"));
}

PriorFile decodeContents(const TensorFile& file)
{
    PriorFile prior;
    Metadata metadata = file.metadata;
    PriorFamily family = PriorFamily::Discriminative;
    if (metadata.contains("format_version")) {
        if (takeText(metadata, "format") != formatName)
            throw Error("it belongs to another program");
        if (const int version = takeNumber(metadata, "format_version", 1); version > formatVersion)
            throw Error("it has format version {}, and needs a newer Priorscope", version);
        family = parseEnum<PriorFamily>(takeText(metadata, "family"), "its family");
    } else {
        metadata.try_emplace("objective", "discriminative");
        metadata["potential"] = nameOf(Potential::Identity);
    }
    prior.weights = takeWeights(file.tensors, metadata, family);
    prior.traits = takeTraits(metadata, family, prior.weights.features());
    metadata.erase(runKey);
    prior.provenance = std::move(metadata);
    return prior;
}

/// The TDV authors' checkpoint has the network under model.R, beside its scheme. They trained at a noise level of 25.
TensorFile fromPublished(const TensorFile& checkpoint)
{
    constexpr std::string_view network = "model.R.";
    TensorFile file{{}, {{"sigma", "25"}}};
    for (const auto& [name, tensor] : checkpoint.tensors) {
        if (name.starts_with(network))
            file.tensors[name.substr(network.size())] = tensor;
        if (tensor.numel() == 1 && (name == "model.T" || name == "model.lmbda"))
            file.metadata[name == "model.T" ? "T" : "lambda"] = fmt::to_string(tensor.item<double>());
    }
    if (const auto steps = checkpoint.metadata.find("config.S"); steps != checkpoint.metadata.end())
        file.metadata["S"] = steps->second;
    return file;
}

} // namespace

PriorTraits PriorTraits::scoreMatched(int features)
{
    PriorTraits traits;
    traits.frame = EnergyFrame::ofScore(traits.sigma, features);
    return traits;
}

PriorTraits PriorTraits::structured()
{
    PriorTraits traits{PriorFamily::Structured};
    traits.frame = EnergyFrame().stretched(traits.sigma / greyLevels);
    traits.temperature = traits.frame.gain;
    return traits;
}

PriorTraits PriorTraits::discriminative(const EnergyFrame& frame, double sigma, const UnrolledScheme& scheme)
{
    return {PriorFamily::Discriminative, frame, sigma, 1 / scheme.stoppingTime, 1, scheme};
}

TensorFile PriorFile::encode() const
{
    TensorFile file{weights.named(), provenance};
    file.metadata["format"] = formatName;
    file.metadata["format_version"] = std::to_string(formatVersion);
    if (const auto* structured = std::get_if<StructuredWeights>(&weights))
        file.metadata["architecture"] = optionsToJson(structured->architecture).dump();
    else if (const auto* tdv = std::get_if<TdvWeights>(&weights))
        file.metadata["potential"] = nameOf(tdv->architecture.potential);
    else
        file.metadata["potential"] = expertsPotential;
    putTraits(file.metadata, traits);
    return file;
}

PriorFile PriorFile::decode(const TensorFile& file, const Path& path)
{
    try {
        return decodeContents(file);
    } catch (const Error& error) {
        std::string_view cause = error.what();
        if (cause.ends_with('.'))
            cause.remove_suffix(1);
        throw Error("Cannot use {} as a prior: {}. Choose a file made by Priorscope's trainer, or a TDV checkpoint.",
                    path.string(), cause);
    }
}

PriorFile readPrior(const Path& path)
{
    const bool pickled = extensionOf(path) == ".pth" || extensionOf(path) == ".pt";
    return PriorFile::decode(pickled ? fromPublished(readPth(path)) : readSafetensors(path), path);
}

} // namespace priorscope
