#include "engine/restore/restorer.h"

#include "engine/base/limits.h"
#include "engine/restore/diagnosis.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restoration.h"
#include "engine/restore/units.h"

namespace priorscope {
namespace {

/// The last of a kind of thing that is slow to make, with what it was made from.
template <class Key, class Value> class Remembered {
public:
    const Value& from(const Key& key, const auto& make)
    {
        if (!m_last || !m_last->first.isSame(key))
            m_last.emplace(key, make());
        return m_last->second;
    }

private:
    std::optional<std::pair<Key, Value>> m_last;
};

struct PriorKey {
    PriorChoice choice;
    int channels;
    ComputeOptions compute;
    std::filesystem::file_time_type modified;

    bool operator==(const PriorKey&) const = default;
    [[nodiscard]] bool isSame(const PriorKey& other) const { return *this == other; }
};

} // namespace

struct Restorer::Memory {
    Remembered<PriorKey, Prior> priors;
    Remembered<PriorKey, Prior> cameraPriors;
    Remembered<Observation, ValueRange> ranges;
    Remembered<Observation, Image> standards;
    Remembered<Image, Survey> surveys;
    Remembered<Image, HoleMap> holes;
    Remembered<Observation, Image> kernels;
    Remembered<Observation, Observation> diagnoses;
    WarmStart warm;
    Area warmArea;

    const Prior& loaded(Remembered<PriorKey, Prior>& last, const PriorChoice& choice, int channels,
                        const ComputeOptions& compute)
    {
        std::error_code notAFile;
        return last.from({choice, channels, compute, std::filesystem::last_write_time(choice.name, notAFile)}, [&] {
            warm.energy = {}; // the new prior takes the old one's address
            return Prior::load(choice, channels, compute);
        });
    }

    /// On the scale 0..1, with the range that it came from.
    Observation standardised(const Observation& given, const std::string& prior)
    {
        const auto natural = [&] { return naturalRange({given.image}, given.mask); };
        Observation known = given;
        if (!known.range)
            known.range = ranges.from({.image = given.image, .mask = given.mask}, natural);
        const ValueRange range = rangeFor(known, prior);
        Observation standard = withRescaledNoise(given, range, {});
        standard.image =
            standards.from({.image = given.image, .range = range}, [&] { return rescaled(given.image, range, {}); });
        standard.range = range;
        return standard;
    }

    const Observation& diagnosis(const Observation& given, const ComputeOptions& compute, const std::stop_token& stop)
    {
        return diagnoses.from(given, [&] {
            // A kernel's estimate takes seconds, and does not depend on what is said of the noise.
            const Observation blur{.image = given.image,
                                   .task = Task::Deblur,
                                   .sigma = 0,
                                   .mask = given.mask,
                                   .longestBlur = given.longestBlur};
            const auto estimate = [&] { return diagnosed(blur, compute, stop).kernel; };
            return diagnosed(given, compute, stop, needsKernel(given) ? kernels.from(blur, estimate) : Image());
        });
    }
};

Restorer::Restorer() : m_memory(std::make_unique<Memory>()) {}

Restorer::~Restorer() = default;

RestoreSummary Restorer::restore(const RestoreRequest& request, const FrameObserver& observer,
                                 const std::stop_token& stop)
{
    const Stopwatch stopwatch;
    const Observation& given = request.observation;
    RestoreOptions options = request.options;
    activate(request.compute);
    validate(options);
    requireFitting(given);
    if (!request.reference.empty())
        requireComparable(restoredShape(given), request.reference.shape());
    const Observation standard = m_memory->standardised(given, options.prior.name);
    const Survey& survey = m_memory->surveys.from(
        standard.image, [&] { return surveyOf(standard.image, standard.range != ValueRange()); });
    Observation observation;
    try {
        observation = m_memory->diagnosis(standard, request.compute, stop);
        if (!request.prior)
            observation = withNeededChannels(observation, survey, options.prior);
    } catch (const Stopped&) {
        return {.picture = preview(given), .settings = {}, .termination = Termination::Stopped, .history = {}};
    }

    if (observation.task != given.task)
        options.solver.reset();

    const int channels = restoredShape(observation).channels;
    const std::optional<std::string> variant =
        !request.prior && observation.noise == NoiseModel::Camera
                && (observation.task == Task::Denoise || observation.task == Task::Inpaint)
            ? cameraVariantOf(options.prior.name, channels)
            : std::nullopt;
    const Prior& prior =
        request.prior ? *request.prior : m_memory->loaded(m_memory->priors, options.prior, channels, request.compute);
    const Method method(
        prior, variant ? &m_memory->loaded(m_memory->cameraPriors, {*variant}, channels, request.compute) : nullptr,
        observation, options);
    constexpr double copiesOfWhole = 12;
    requireMemory(static_cast<double>(restoredShape(observation).values()) * sizeof(float)
                      * (method.plan().divisible ? 2 : copiesOfWhole),
                  "this restoration");
    const HoleMap& holes = m_memory->holes.from(given.mask, [&] { return HoleMap(given.mask); });
    if (!request.warmStart)
        m_memory->warm = {};
    if (request.prior)
        m_memory->warm.energy = {};
    return Restoration({request, observation, survey, method, observer, stop, stopwatch})
        .run({observation, method.plan(), holes, options.tile}, m_memory->warm, m_memory->warmArea);
}

} // namespace priorscope
