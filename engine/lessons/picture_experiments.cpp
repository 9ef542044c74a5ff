#include "engine/analysis/calibration.h"
#include "engine/analysis/posterior.h"
#include "engine/base/tensor_image.h"
#include "engine/lessons/experiment.h"
#include "engine/pictures/rendering.h"
#include "engine/priors/catalogue.h"
#include "engine/restore/psnr.h"
#include "engine/tdv/torch_tdv.h"

#include <ATen/ATen.h>

namespace priorscope {

// NOLINTBEGIN(misc-use-internal-linkage): describe() and enumNames() are found by their arguments
enum class Sweep : std::uint8_t { None, Strength, Noise };

constexpr auto enumNames(Sweep /*tag*/)
{
    return std::to_array<std::string_view>({"none", "strength", "noise"});
}

struct PictureSettings {
    std::string picture = "Cameraman";
    int side = 128;
    double across = 0.5;
    double down = 0.3;
    bool grey = true;
    Observation kind{.image = {}, .sigma = 25};
    DamageOptions damage{};
    std::string prior = "natural";
    std::string rival{};
    std::optional<Solver> solver{};
    double strength = 1;
    std::optional<int> iterations{};
    Sweep sweep = Sweep::None;
    bool profile = false;
    int samples = 16;
    int block = 1;
    int feature = 1;
};

void describe(auto&& visit, PictureSettings& o)
{
    visit(o.picture, OptionInfo{"picture", "A sample's title, ramps, or a file beside the lesson."});
    visit(o.side, OptionInfo{"side", "Of the square that is cut from the picture.", 16, 1024});
    visit(o.across, OptionInfo{"across", "Where that square is, from the left to the right.", 0, 1});
    visit(o.down, OptionInfo{"down", "Where that square is, from the top to the bottom.", 0, 1});
    visit(o.grey, OptionInfo{"grey", "Turns the picture grey.", 0, 1});
    describe(visit, o.kind);
    describe(visit, o.damage);
    visit(o.prior, OptionInfo{"prior", "The regulariser R."});
    visit(o.rival, OptionInfo{"rival", "A second prior, to show beside the first."});
    visit(o.solver, OptionInfo{"solver", "The method that minimises the energy."});
    visit(o.strength, OptionInfo{"strength", "Lambda, as a multiple of the automatic one. Larger trusts the data more.",
                                 1e-4, 1e4});
    visit(o.iterations, OptionInfo{"iterations", "The most steps to take.", 1, 2000});
    visit(o.sweep, OptionInfo{"sweep", "Goes through a range of lambda, or raises the noise from almost nothing."});
    visit(o.profile, OptionInfo{"profile", "Plots the middle row.", 0, 1});
    visit(o.samples, OptionInfo{"samples", "How many samples of the posterior to draw.", 2, 500});
    visit(o.block, OptionInfo{"block", "The macro block of TDV to show.", 1, 16});
    visit(o.feature, OptionInfo{"feature", "The feature channel to show.", 1, 128});
}

struct ReplaySettings {
    std::string file;
};

void describe(auto&& visit, ReplaySettings& o)
{
    visit(o.file, OptionInfo{"file", "An animation beside the lesson."});
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Slopes and steps, on which staircasing shows.
Image ramps(int side)
{
    const at::Tensor x = at::linspace(0, 1, side).view({1, 1, 1, side});
    const at::Tensor inside = x.sub(0.5).abs().lt(0.3).logical_and(x.transpose(2, 3).sub(0.5).abs().lt(0.3));
    return toImage(x.mul(-1.1).add(1.05).where(inside, x.mul(0.8).add(0.1)));
}

Input lessonInput(const PictureSettings& o, const Path& folder)
{
    const std::vector<Sample> samples = listSamples();
    const auto sample = std::ranges::find(samples, o.picture, &Sample::title);
    const bool noPhotographs = samples.front().credit == "generated" && !Path(o.picture).has_extension();
    Input whole = Input::of({"Ramps", "generated", [&] { return Picture{ramps(o.side)}; }});
    if (sample != samples.end() || (noPhotographs && o.picture != "ramps"))
        whole = Input::of(sample != samples.end() ? *sample : samples.front());
    else if (o.picture != "ramps")
        whole = Input::of(folder / o.picture);

    const Image pixels = whole.stack->plane(0).pixels;
    const auto start = [&](double share, int size) {
        return std::clamp(static_cast<int>(share * size) - (o.side / 2), 0, std::max(size - o.side, 0));
    };
    const Image part = crop(pixels, {start(o.down, pixels.height()), start(o.across, pixels.width()),
                                     std::min(o.side, pixels.height()), std::min(o.side, pixels.width())});
    Input input = Input::of({o.grey ? withChannels(part, 1) : part}, whole.name);
    input.credit = whole.credit;
    return input;
}

RestoreSetup setupOf(const PictureSettings& o, const Path& folder)
{
    return {lessonInput(o, folder),
            {true, o.kind, o.damage, static_cast<KernelOrigin>(o.damage.blur)},
            {.prior = {o.prior}, .solver = o.solver, .iterations = o.iterations}};
}

Panel scoredPanel(const std::string& title, const Image& picture, const Image& truth)
{
    return {fmt::format("{} · {:.1f} dB", title, psnr(picture, truth)), picture};
}

/// Of the neighbours that differ a little in the truth, the share that are nearly equal in the picture.
double flatShare(const Image& picture, const Image& truth)
{
    const at::Tensor slope = toTensor(truth).diff(1, 3).abs();
    const at::Tensor gentle = slope.gt(1e-3).logical_and(slope.lt(0.03));
    return toTensor(picture).diff(1, 3).abs().lt(slope.div(4)).logical_and(gentle).sum().item<double>()
           / std::max(gentle.sum().item<double>(), 1.0);
}

Graph profileOf(const Image& picture, const Image& truth)
{
    Graph graph{"The marked row, in grey levels", {{"Restored"}, {"Original"}}};
    for (int x = 0; x < truth.width(); ++x)
        graph.add(x,
                  {greyLevels * picture.at(0, truth.height() / 2, x), greyLevels * truth.at(0, truth.height() / 2, x)});
    return graph;
}

/// Restores with one prior or two, and shows each iteration or each value of a sweep.
class RestoringExperiment {
public:
    RestoringExperiment(PictureSettings settings, const Laboratory& laboratory)
        : m_settings(std::move(settings)), m_laboratory(laboratory), m_setup(setupOf(m_settings, laboratory.folder)),
          m_request(m_setup.request()),
          m_priors(m_settings.rival.empty() ? std::vector{m_settings.prior}
                                            : std::vector{m_settings.prior, m_settings.rival})
    {
        const std::array axes{"the iteration", "log₂ of λ, from 1/64 of the automatic one",
                              "σ, which doubles with every second step"};
        m_scene.graphs = {{fmt::format("PSNR against {}", axes.at(static_cast<std::size_t>(m_settings.sweep))), {}}};
        m_scene.panels = {{"Original", m_request.reference}, {}};
        for (const std::string& prior : m_priors) {
            m_scene.graphs.front().curves.push_back({prior});
            m_scene.panels.push_back({prior});
        }
    }

    void run()
    {
        constexpr int sweepSteps = 24;
        for (int step = 0; step <= sweepSteps && m_settings.sweep != Sweep::None; ++step) {
            const bool noise = m_settings.sweep == Sweep::Noise;
            if (noise) {
                m_setup.damage.kind.sigma = m_settings.kind.sigma.value_or(0) * std::exp2((step - sweepSteps) / 2.0);
                m_request = m_setup.request();
            }
            for (std::size_t prior = 0; prior < m_priors.size(); ++prior) {
                const RestoreSummary summary =
                    solve(prior, m_settings.strength * (noise ? 1 : std::exp2((step / 2.0) - 6)), {});
                take(prior, noise ? step : step / 2.0, summary.picture, summary.settings);
            }
            m_laboratory.present(m_scene);
        }
        for (std::size_t prior = 0; prior < m_priors.size() && m_settings.sweep == Sweep::None; ++prior)
            iterate(prior);
    }

private:
    RestoreSummary solve(std::size_t prior, double strength, const FrameObserver& observer)
    {
        RestoreRequest request = m_request;
        request.options = prior == 0 ? request.options : RestoreOptions{{m_priors[prior]}};
        if (strength != 1) {
            RestoreRequest trial = request;
            trial.options.iterations = 1;
            request.options.lambda =
                strength * m_restorers.at(prior).restore(trial, {}, m_laboratory.stop).settings.automaticLambda;
        }
        RestoreSummary summary = m_restorers.at(prior).restore(request, observer, m_laboratory.stop);
        throwIfStopped(m_laboratory.stop);
        return summary;
    }

    void iterate(std::size_t prior)
    {
        const auto watch = [&](const Frame& frame) {
            // A long run shows ever fewer of its iterations.
            if (const int index = frame.record.index; index % (1 + (index / 32)) == 0) {
                take(prior, index, frame.picture, frame.settings);
                m_laboratory.present(m_scene);
            }
        };
        const RestoreSummary summary = solve(prior, m_settings.strength, watch);
        if (m_scene.graphs.front().curves[prior].x.back() != summary.iterations()) {
            take(prior, summary.iterations(), summary.picture, summary.settings);
            m_laboratory.present(m_scene);
        }
    }

    void take(std::size_t prior, double x, const Image& picture, const RunSettings& used)
    {
        const Image& truth = m_request.reference;
        const double decibels = psnr(picture, truth);
        m_scene.panels[1] = scoredPanel("Degraded", preview(m_request.observation), truth);
        m_scene.panels[2 + prior] = scoredPanel(m_priors[prior], picture, truth);
        m_scene.graphs.front().curves[prior].x.push_back(x);
        m_scene.graphs.front().curves[prior].y.push_back(decibels);
        Figures& figures = m_scene.figures;
        figures[prior == 0 ? "psnr" : "rival-psnr"] = decibels;
        figures["degraded-psnr"] = psnr(preview(m_request.observation), truth);
        if (prior > 0)
            return;

        figures["lambda"] = used.lambda;
        figures["flat-share"] = flatShare(picture, truth);
        if (decibels > figures["best-psnr"])
            std::tie(figures["best-psnr"], figures["best-lambda"], figures["best-step"]) =
                std::tuple{decibels, used.lambda, x};
        m_scene.caption =
            fmt::format("σ {:.3g}", used.sigma) + (used.lambdaActs ? fmt::format(" · λ {:.3g}", used.lambda) : "");
        if (m_settings.sweep == Sweep::Strength)
            m_scene.caption += fmt::format(" · best so far: λ {:.3g}, against the automatic {:.3g}",
                                           figures["best-lambda"], used.automaticLambda);
        if (m_settings.profile) {
            m_scene.graphs = {m_scene.graphs.front(), profileOf(picture, truth)};
            m_scene.panels[2].marks = {{Marks::Style::Dashes, 1, {{0, 0.5}, {1, 0.5}}}};
            m_scene.caption += fmt::format(" · {:.0f} % of the slopes have gone flat", 100 * figures["flat-share"]);
        }
    }

    PictureSettings m_settings;
    const Laboratory& m_laboratory;
    RestoreSetup m_setup;
    RestoreRequest m_request;
    std::vector<std::string> m_priors;
    std::array<Restorer, 2> m_restorers;
    Scene m_scene;
};

void runRestoring(const PictureSettings& settings, const Laboratory& laboratory)
{
    RestoringExperiment(settings, laboratory).run();
}

void runPosterior(const PictureSettings& settings, const Laboratory& laboratory)
{
    const RestoreRequest request = setupOf(settings, laboratory.folder).request();
    const Image& truth = request.reference;
    Scene scene{{{"Original", truth},
                 scoredPanel("Degraded", preview(request.observation), truth),
                 {"MAP"},
                 {"A sample"},
                 {"Mean"},
                 {"Deviation"}},
                {{"PSNR against the number of samples", {{"Mean"}, {"MAP"}, {"A sample"}}}}};
    const Image mode = Restorer().restore(request, {}, laboratory.stop).picture;
    scene.panels[2] = scoredPanel("MAP", mode, truth);
    laboratory.present(scene);

    for (const auto posterior = startPosterior(request, {settings.samples, {}, settings.damage.seed}, laboratory.stop);
         posterior->advance();) {
        const PosteriorState& state = posterior->state();
        scene.panels[3] = scoredPanel("A sample", state.sample, truth);
        scene.panels[4] = scoredPanel("Mean", state.mean, truth);
        scene.figures = {{"mean-psnr", psnr(state.mean, truth)},
                         {"map-psnr", psnr(mode, truth)},
                         {"sample-psnr", psnr(state.sample, truth)}};
        scene.graphs.front().add(state.drawn,
                                 {scene.figures["mean-psnr"], scene.figures["map-psnr"], scene.figures["sample-psnr"]});
        if (!state.deviation.empty()) {
            const Image spread = magnitude(state.deviation);
            const Calibration calibration = calibrationOf(state.mean, state.deviation, truth);
            scene.panels[5] = {"Deviation", spread, Panel::Look::Heat, {0, robustRange(spread).high}};
            scene.figures["coverage"] = calibration.coverage.value_or(0);
            scene.figures["rank-correlation"] = calibration.rankCorrelation.value_or(0);
            scene.caption =
                fmt::format("The 90 % intervals hold {:.0f} % of the true values", 100 * scene.figures["coverage"]);
        }
        laboratory.present(scene);
    }
}

/// One macro block, as a U from the finest scale down and up again. Each map is fed by the one before it, and on the
/// way up also by the one at its own scale.
void addBlock(Scene& scene, const std::vector<std::pair<int, at::Tensor>>& maps, int feature)
{
    std::map<int, int> lastAtScale;
    for (int step = 0; const auto& [scale, map] : maps) {
        const Image values = toImage(map.narrow(1, std::min<std::int64_t>(feature, map.size(1)) - 1, 1));
        Panel panel{sizeText(values.shape()), values, Panel::Look::Heat, robustRange(values)};
        panel.cell = {1 + (0.55 * step++), 1.0 * scale};
        const auto index = static_cast<int>(scene.panels.size());
        panel.sources = {index - 1};
        if (const auto [earlier, isFirst] = lastAtScale.try_emplace(scale, index); !isFirst)
            panel.sources.push_back(earlier->second);
        scene.panels.push_back(panel);
    }
}

void runNetwork(const PictureSettings& settings, const Laboratory& laboratory)
{
    constexpr int steps = 12;
    const RestoreRequest request = setupOf(settings, laboratory.folder).request();
    activate({{}, "cpu"});
    const PriorFile file = findPriorFile(settings.prior, request.reference.channels());
    const auto* weights = std::get_if<TdvWeights>(&file.weights);
    if (weights == nullptr || weights->channels() != request.reference.channels()
        || request.observation.task != Task::Denoise)
        throw Error(
            "The experiment network denoises with a TDV prior that suits the picture. Choose one, such as natural.");

    std::vector<std::pair<int, at::Tensor>> maps;
    const auto network = std::make_shared<TorchTdv>(*weights);
    network->watch(
        [&](const TdvLayer& layer, const at::Tensor& map) { maps.emplace_back(static_cast<int>(layer.scale), map); });
    Graph graph{"PSNR against the step", {{"y"}}};
    at::Tensor y = toTensor(request.observation.image);
    for (int step = 0; step <= steps; ++step) {
        // Each step takes an equal part of the noise away, at the scale of what is left.
        const int left = std::max(steps - step, 1);
        maps.clear();
        const Evaluation prior =
            file.traits.frameAt(std::max(request.observation.sigma.value_or(0), 1.0) * left / steps)
                .around(network)
                ->evaluate(y, {.stop = laboratory.stop});
        const std::ptrdiff_t perBlock = std::ssize(maps) / weights->architecture.blocks;
        const auto first = maps.begin() + (perBlock * (std::min(settings.block, weights->architecture.blocks) - 1));

        const double decibels = psnr(toImage(y), request.reference);
        graph.add(step, {decibels});
        Scene scene{{{.title = "y", .image = toImage(y), .cell = MapPoint()}},
                    {graph},
                    {{"gain", decibels - graph.curves.front().y.front()}, {"maps", perBlock}}};
        addBlock(scene, {first, first + perBlock}, settings.feature);
        const double column = scene.panels.back().cell.value_or(MapPoint()).x + 1;
        const auto last = static_cast<int>(scene.panels.size()) - 1;
        scene.panels.push_back({"Share of R",
                                toImage(prior.map),
                                Panel::Look::Heat,
                                robustRange(toImage(prior.map)),
                                {},
                                false,
                                MapPoint{column, 0},
                                {last}});
        scene.panels.push_back({"∇R",
                                toImage(prior.gradient),
                                Panel::Look::Picture,
                                signedRange(toImage(prior.gradient)),
                                {},
                                false,
                                MapPoint{column, 1.3},
                                {last + 1}});
        laboratory.present(scene);
        y = y.sub(prior.gradient, 1 / (file.traits.strength * left));
    }
}

void runReplay(const ReplaySettings& settings, const Laboratory& laboratory)
{
    for (double count = 0; const Picture& frame : readPages(laboratory.folder / settings.file))
        laboratory.present({{{{}, frame.pixels}}, {}, {{"frames", ++count}}});
}

} // namespace

std::vector<LessonExperiment> pictureExperiments()
{
    std::vector experiments{LessonExperiment::of("restore", runRestoring),
                            LessonExperiment::of("posterior", runPosterior),
                            LessonExperiment::of("network", runNetwork)};
    for (LessonExperiment& experiment : experiments) {
        experiment.carryOn = [](const Json& settings, const Path& folder, const Figures& figures) {
            const auto options = LessonExperiment::optionsFrom<PictureSettings>(settings);
            RestoreSetup setup = setupOf(options, folder);
            const auto lambda = figures.find(options.sweep == Sweep::Strength ? "best-lambda" : "lambda");
            if (lambda != figures.end() && (options.strength != 1 || options.sweep == Sweep::Strength))
                setup.options.lambda = lambda->second;
            return setup;
        };
    }
    experiments.push_back(LessonExperiment::of("replay", runReplay));
    return experiments;
}

} // namespace priorscope
