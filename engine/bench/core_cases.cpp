#include "engine/bench/core_cases.h"

#include "engine/analysis/chains.h"
#include "engine/analysis/eigenimage.h"
#include "engine/analysis/landscape.h"
#include "engine/analysis/modes.h"
#include "engine/analysis/posterior.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/restore/degrade.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/tdv/torch_tdv.h"
#include "engine/train/prior_learner.h"
#include "engine/train/settings.h"

namespace priorscope {
namespace {

using Work = BenchmarkCase::Work;

class Catalogue {
public:
    Catalogue(ComputeOptions compute, std::stop_token stop) : m_compute(std::move(compute)), m_stop(std::move(stop))
    {
        addGradient("tdv-481x321-libtorch", {1, 3, 321, 481}, std::nullopt);
        for (const auto& [name, size] :
             {std::pair<std::string, std::vector<std::int64_t>>{"tdv-481x321", {1, 3, 321, 481}},
              {"tdv-1500x1000", {1, 3, 1000, 1500}},
              {"tdv-64x28x28", {64, 3, 28, 28}}}) {
            addGradient(name, size, m_compute.precision);
            addGradient(name + "-exact", size, Precision::Exact);
        }
        addRestorations();
        addAnalyses();

        addUpdate("train-loss-augmented-8x28x28", {1, 28, 28}, {{"mu", 1}, {"batch", 8}});
        addUpdate("train-loss-augmented-4x93x93", {3, 200, 200}, {{"mu", 1}, {"batch", 4}, {"patch", 93}});
        for (const std::string objective : {"contrastive", "persistent", "energy"})
            addUpdate("train-" + objective + "-8x28x28", {1, 28, 28}, {{"objective", objective}, {"batch", 8}});
        addUpdate("train-score-matching-8x48x48", {3, 200, 200}, {{"objective", "score-matching"}});
        addUpdate("train-discriminative-4x40x40", {3, 200, 200}, {{"objective", "discriminative"}});
        addUpdate("train-structured-4x64x64", {3, 200, 200},
                  {{"objective", "structured"}, {"batch", 4}, {"patch", 64}});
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

    /// `damage` makes the observation from a clean picture. Its time is not counted, but loading the prior is.
    void addRestoration(const std::string& name, const Shape& shape, const RestoreOptions& options,
                        const std::function<Observation(const Image&)>& damage)
    {
        m_cases.push_back({fmt::format("{}-{}x{}", name, shape.width, shape.height), [=, this]() -> Work {
                               return
                                   [this, request = RestoreRequest{damage(makeTestScene(shape)), options, m_compute}] {
                                       Restorer().restore(request, {}, m_stop);
                                       throwIfStopped(m_stop);
                                   };
                           }});
    }

    void addRestorations()
    {
        // Each has ten times the pixels of the one before.
        constexpr Shape small{3, 321, 481};
        constexpr Shape medium{3, 1015, 1521};
        constexpr Shape large{3, 3210, 4810};
        const auto usual = [](Task task) { return [task](const Image& clean) { return degrade({clean, task}, {}); }; };
        for (const Task task :
             {Task::Denoise, Task::Impulse, Task::Inpaint, Task::Deblur, Task::Upscale, Task::Demosaic}) {
            for (const Shape& shape : {small, medium})
                addRestoration(nameOf(task) + "-natural", shape, {}, usual(task));
            for (const Shape& shape : {medium, large})
                addRestoration(nameOf(task) + "-fast", shape, {.prior = {"natural-fast"}}, usual(task));
            for (const Shape& shape : {small, medium})
                addRestoration(nameOf(task) + "-tv", shape, {.prior = {"tv"}}, usual(task));
        }
        for (const std::string prior : {"tgv", "wavelet", "wiener", "wiener-unsupervised"}) {
            for (const Shape& shape : {small, medium})
                addRestoration("deblur-" + prior, shape, {.prior = {prior}}, usual(Task::Deblur));
        }
        addRestoration("denoise-natural", large, {}, usual(Task::Denoise));
        addRestoration("denoise-proximal-gradient", small, {.solver = Solver::ProximalGradient}, usual(Task::Denoise));
        for (const PriorInfo& prior : listPriors()) {
            if (prior.dataset != "MNIST" && prior.dataset != "FashionMNIST")
                addRestoration("prior-" + prior.name, {prior.channels.front(), small.height, small.width},
                               {.prior = {prior.name}}, usual(Task::Denoise));
        }
        for (const Shape& shape : {small, large}) {
            addRestoration("unknown-camera-noise", shape, {}, [](const Image& clean) {
                return Observation{degrade({.image = clean, .noise = NoiseModel::Camera}, {}).image};
            });
            addRestoration("one-hole", shape, {}, [](const Image& clean) {
                const Shape size{1, clean.height(), clean.width()};
                const Image hole =
                    pasted({size, std::vector<float>(size.values())}, {{{100, 100, 20, 30}, {{1, 1, 1}, {1}}}});
                return Observation{.image = clean, .task = Task::Inpaint, .mask = hole};
            });
        }
        addRestoration("unknown-blur", small, {}, [](const Image& clean) {
            return Observation{degrade({clean, Task::Deblur}, {}).image, Task::Deblur};
        });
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
        if (settings.value("objective", "") != "structured")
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

std::vector<BenchmarkCase> coreCases(const ComputeOptions& compute, const std::stop_token& stop)
{
    const auto catalogue = std::make_shared<Catalogue>(compute, stop);
    std::vector<BenchmarkCase> cases = catalogue->cases();
    for (BenchmarkCase& one : cases) // each refers to the catalogue
        one.prepare = [catalogue, prepare = one.prepare] { return prepare(); };
    return cases;
}

} // namespace priorscope
