#include "engine/bench/benchmarks.h"

#include "engine/analysis/chains.h"
#include "engine/analysis/eigenimage.h"
#include "engine/analysis/landscape.h"
#include "engine/analysis/modes.h"
#include "engine/analysis/posterior.h"
#include "engine/base/stopwatch.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/restore/degrade.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/tdv/torch_tdv.h"
#include "engine/train/prior_learner.h"
#include "engine/train/settings.h"

#include <malloc.h>

#include <fstream>

namespace priorscope {
namespace {

using Work = BenchmarkCase::Work;

void resetPeakMemory()
{
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
}

double peakMegabytes()
{
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

/// The first run pays for memory and caches. It counts only if it is so long that those do not matter.
double medianSeconds(const Work& work)
{
    constexpr double budgetSeconds = 3;
    constexpr std::size_t mostRuns = 15;
    std::vector<double> times;
    for (const Stopwatch total; times.size() <= mostRuns && total.seconds() < budgetSeconds;) {
        const Stopwatch one;
        work();
        times.push_back(one.seconds());
    }
    if (times.size() > 1)
        times.erase(times.begin());
    std::ranges::sort(times);
    return times[times.size() / 2];
}

class Catalogue {
public:
    Catalogue(ComputeOptions compute, std::stop_token stop) : m_compute(std::move(compute)), m_stop(std::move(stop))
    {
        addGradient("tdv-481x321", {1, 3, 321, 481}, m_compute.precision);
        addGradient("tdv-481x321-exact", {1, 3, 321, 481}, Precision::Exact);
        addGradient("tdv-481x321-libtorch", {1, 3, 321, 481}, std::nullopt);
        addGradient("tdv-1500x1000", {1, 3, 1000, 1500}, m_compute.precision);
        addGradient("tdv-64x28x28", {64, 3, 28, 28}, m_compute.precision);
        const Shape small{3, 321, 481};
        for (const Task task :
             {Task::Denoise, Task::Impulse, Task::Inpaint, Task::Deblur, Task::Upscale, Task::Demosaic}) {
            addRestoration(nameOf(task), task, small, {});
            addRestoration(nameOf(task) + "-tv", task, small, {.prior = {"tv"}});
        }
        addRestoration("denoise-proximal-gradient", Task::Denoise, small, {.solver = Solver::ProximalGradient});
        addRestoration("denoise", Task::Denoise, {3, 3000, 4000}, {});
        for (const std::string prior : {"natural", "natural-fast", "foe", "structured"})
            addRestoration("denoise-grey-" + prior, Task::Denoise, {1, 321, 481}, {.prior = {prior}});
        addAnalyses();

        addUpdate("train-loss-augmented-8x28x28", {1, 28, 28}, {{"mu", 1}, {"batch", 8}});
        addUpdate("train-loss-augmented-4x93x93", {3, 200, 200}, {{"mu", 1}, {"batch", 4}, {"patch", 93}});
        addUpdate("train-score-matching-8x48x48", {3, 200, 200}, {{"objective", "score-matching"}});
        addUpdate("train-discriminative-4x40x40", {3, 200, 200}, {{"objective", "discriminative"}});
    }

    [[nodiscard]] const std::vector<BenchmarkCase>& cases() const { return m_cases; }

private:
    /// TDV(3, 3)'s energy and gradient. Without a precision it is the LibTorch version in float32.
    void addGradient(const std::string& name, const std::vector<std::int64_t>& size, std::optional<Precision> precision)
    {
        m_cases.push_back({name, [this, size, precision]() -> Work {
                               const c10::Device device = activate(m_compute);
                               Random random(0);
                               const TdvWeights weights = TdvWeights::random({}, random);
                               const auto regulariser =
                                   precision
                                       ? Prior({weights, PriorTraits::scoreMatched(weights.architecture.features)},
                                               {m_compute.threads, m_compute.device, *precision})
                                             .at(25)
                                       : std::make_shared<TorchTdv>(weights.copyTo(device));
                               const at::Tensor y = random.normal(size).mul(0.1).add(0.5).to(device);
                               // Reading the energy waits for a GPU to finish.
                               return [=, this] { std::ignore = regulariser->evaluate(y, {.stop = m_stop}).energy(); };
                           }});
    }

    void addRestoration(const std::string& name, Task task, const Shape& shape, const RestoreOptions& options)
    {
        m_cases.push_back({fmt::format("{}-{}x{}", name, shape.width, shape.height), [=, this]() -> Work {
                               const RestoreRequest request{degrade({makeTestScene(shape), task}, {}), options,
                                                            m_compute};
                               return [this, request, restorer = std::make_shared<Restorer>()] {
                                   restorer->restore(request, {}, m_stop);
                                   throwIfStopped(m_stop);
                               };
                           }});
    }

    /// Each from loading its prior to its last step.
    void addAnalyses()
    {
        const auto add = [this](const std::string& name, const auto& start) {
            m_cases.push_back({name, [start]() -> Work {
                                   return [start] {
                                       for (const auto analysis = start(); analysis->advance();) {
                                       }
                                   };
                               }});
        };
        const auto open = [this](const char* prior) { return Subject::open({prior}, {}, m_compute); };
        add("sample-100-steps-16x28x28",
            [=, this] { return startChains(open("mnist-mu1"), {{}, 28, 28, 16}, {100}, {}, m_stop); });
        add("modes-4x64x64", [=, this] { return startModes(open("mnist-mu1"), {}, {}, m_stop); });
        const Image scene = makeTestScene({3, 96, 96});
        const RestoreOptions restoration;
        add("eigenimage-96x96", [=, this] { return startEigenimage(open("natural"), scene, {}, m_stop); });
        add("landscape-96x96", [=, this] { return startLandscape(open("natural"), {scene}, {}, m_stop); });
        for (const Task task : {Task::Denoise, Task::Inpaint, Task::Deblur})
            add(fmt::format("posterior-{}-96x96", nameOf(task)),
                [=, this] { return startPosterior({degrade({scene, task}, {}), restoration, m_compute}, {}, m_stop); });
    }

    /// A whole update of TDV(3, 3): patches, chains, the weights' gradient and the optimiser.
    void addUpdate(const std::string& name, const Shape& shape, Json settings)
    {
        settings.update({{"blocks", 3}, {"scales", 3}});
        m_cases.push_back({name, [=, this]() -> Work {
                               const Dataset data = datasetOf({makeTestScene(shape)});
                               const auto parts = std::make_shared<PriorLearner>(resolveSettings(settings, data), data,
                                                                                 m_compute, m_alone);
                               // As in mid-run: SOAP renews its bases in most of the first updates, and then in one
                               // of 64.
                               parts->learner.restore({64, 0, 0}, parts->learner.state());
                               return [this, parts] { parts->learner.advance(m_stop); };
                           }});
    }

    Team m_alone;
    ComputeOptions m_compute;
    std::stop_token m_stop;
    std::vector<BenchmarkCase> m_cases;
};

} // namespace

void runBenchmarks(const std::string& filter, const ComputeOptions& compute, const std::vector<BenchmarkCase>& more,
                   const std::function<void(const BenchmarkResult&)>& report, const std::stop_token& stop)
{
    Catalogue catalogue(compute, stop);
    std::vector<std::string> passedOver;
    std::vector<BenchmarkCase> cases = catalogue.cases();
    cases.insert(cases.end(), more.begin(), more.end());
    for (const BenchmarkCase& benchmark : cases) {
        if (benchmark.name.find(filter) == std::string::npos) {
            passedOver.push_back(benchmark.name);
            continue;
        }
        resetPeakMemory();
        const double seconds = medianSeconds(benchmark.prepare());
        report({benchmark.name, seconds, peakMegabytes()});
    }
    if (passedOver.size() == cases.size())
        throw UsageError("No benchmark's name contains \"{}\". They are: {}.", filter, fmt::join(passedOver, ", "));
}

} // namespace priorscope
