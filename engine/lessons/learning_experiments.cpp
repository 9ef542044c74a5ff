// Learning an energy from points in the plane.

#include "engine/lessons/experiment.h"
#include "engine/lessons/plane.h"
#include "engine/sampling/langevin.h"

#include <numbers>

namespace priorscope {

// NOLINTBEGIN(misc-use-internal-linkage): describe() and enumNames() are found by their arguments
enum class Cloud : std::uint8_t { Arc, Ring, Spots };

constexpr auto enumNames(Cloud /*tag*/)
{
    return std::to_array<std::string_view>({"arc", "ring", "spots"});
}

enum class PlaneLoss : std::uint8_t { Energy, Contrastive, Persistent };

constexpr auto enumNames(PlaneLoss /*tag*/)
{
    return std::to_array<std::string_view>({"energy", "contrastive", "persistent"});
}

struct LearningSettings {
    Cloud points = Cloud::Arc;
    PlaneLoss objective = PlaneLoss::Contrastive;
    int chainSteps = 10;
    double mu = 0;
    double rate = 2;
    int updates = 400;
    double stray = 0;
};

void describe(auto&& visit, LearningSettings& o)
{
    visit(o.points, OptionInfo{"points", "The data, unless you draw your own."});
    visit(
        o.objective,
        OptionInfo{"objective", "What pushes the energy up: nothing, chains from the data, or chains that carry on."});
    visit(o.chainSteps, OptionInfo{"chain-steps", "K: Langevin steps in each update.", 1, 200});
    visit(o.mu, OptionInfo{"mu", "How hard each chain is pushed away from where it started.", 0, 10});
    visit(o.rate, OptionInfo{"learning-rate", "The step size of the weights.", 1e-3, 100});
    visit(o.updates, OptionInfo{"updates", "Updates of the weights.", 1, 20'000});
    visit(o.stray, OptionInfo{"stray", "The depth of a valley that the energy starts with, far from the data.", 0, 30});
}

struct SupportSettings {
    double start = 0.6;
    double width = 0.05;
};

void describe(auto&& visit, SupportSettings& o)
{
    visit(o.start, OptionInfo{"start", "How far from the data the model starts.", 0, 0.75});
    visit(o.width, OptionInfo{"width", "How far the model's noise reaches to each side.", 0.01, 1});
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// R(y) = softplus of a sum of Gaussian bumps, fine and coarse, and a constant. As in TDV, softplus bounds it below.
class BumpEnergy {
public:
    struct Reading {
        at::Tensor energies;
        at::Tensor gradient;
        at::Tensor byWeights; ///< Of the mean energy.
    };

    explicit BumpEnergy(double strayDepth)
    {
        const std::array<std::pair<int, double>, 3> scales{{{16, 0.065}, {4, 0.3}, {1, 1e3}}};
        std::vector<at::Tensor> centres;
        std::vector<at::Tensor> widths;
        for (const auto& [count, width] : scales) {
            centres.push_back(at::linspace(0, 1, count));
            widths.push_back(at::full({count}, width));
        }
        m_centres = at::cat(centres);
        m_widths = at::cat(widths);
        m_pairs = m_widths.unsqueeze(1).eq(m_widths).to(at::kFloat);
        m_weights = at::zeros_like(m_pairs);
        m_weights[-1][-1] = 8;
        m_weights.slice(0, 12, 14).slice(1, 12, 14).fill_(-strayDepth / 3);
    }

    [[nodiscard]] Reading read(const at::Tensor& points) const
    {
        const at::Tensor offsets = points.t().unsqueeze(2).sub(m_centres).div_(m_widths);
        const at::Tensor bumps = offsets.square().mul_(-0.5).clamp_min_(-30).exp_();
        const at::Tensor others = at::stack({bumps[1].mm(m_weights.t()), bumps[0].mm(m_weights)});
        const at::Tensor sums = bumps[0].mul(others[0]).sum(1);
        const at::Tensor pull = sums.sigmoid().unsqueeze(1);
        return {at::softplus(sums), bumps.mul(offsets).div_(m_widths).mul_(others).sum(2).t().mul(pull.neg()),
                bumps[0].mul(pull).t().mm(bumps[1]).mul_(m_pairs).div_(points.size(0))};
    }

    void descend(const at::Tensor& gradient, double rate) { m_weights.sub_(gradient, rate); }

private:
    at::Tensor m_centres;
    at::Tensor m_widths;
    at::Tensor m_pairs; ///< 1 where a bump across and one down are of one scale.
    at::Tensor m_weights;
};

at::Tensor dataOf(Cloud cloud, const std::vector<DrawnPoint>& drawn, Random& random)
{
    constexpr int count = 200;
    if (!drawn.empty()) {
        std::vector<double> values;
        for (const DrawnPoint& point : drawn)
            values.insert(values.end(), {point.place.x, point.place.y});
        return at::tensor(values).to(at::kFloat).view({-1, 2});
    }
    const at::Tensor along = at::arange(count).div(count);
    const at::Tensor turns = cloud == Cloud::Spots ? along.mul(3).floor().div(3).add(0.3)
                                                   : along.mul(cloud == Cloud::Arc ? 0.5 : 1).add(0.37);
    const at::Tensor angle = turns.mul(2 * std::numbers::pi);
    return at::stack({angle.cos(), angle.sin()}, 1)
        .mul(0.27)
        .add(0.45)
        .add(random.normal({count, 2}), cloud == Cloud::Spots ? 0.025 : 0.008);
}

constexpr double planeDataNoise = 0.025;

Figures judge(const BumpEnergy& energy, const at::Tensor& data)
{
    constexpr double far = 0.12;
    const at::Tensor everywhere = energy.read(planeGrid()).energies;
    const at::Tensor remote = at::cdist(planeGrid(), data).amin(1).gt(far);
    const at::Tensor around = data.repeat({4, 1}).add(Random(2).normal({4 * data.size(0), 2}), planeDataNoise);
    return {{"contrast", everywhere.mean().sub(energy.read(data).energies.mean()).item<double>()},
            {"height", everywhere.mean().item<double>()},
            {"stray-mass", everywhere.neg().softmax(0).mul(remote).sum().item<double>()},
            {"steepness", energy.read(around).gradient.norm(2, 1).mean().item<double>()}};
}

void runLearning(const LearningSettings& settings, const Laboratory& laboratory)
{
    constexpr int batch = 128;
    constexpr int scenes = 80;
    constexpr double restarts = 0.05;
    constexpr double pullUnit = 100; // mu is per squared tenth of the plane
    const LangevinOptions chain{.stepSize = 4e-4, .driftLimit = 0.05};
    activate({1, "cpu"});
    Random random(1);
    const at::Tensor data = dataOf(settings.points, laboratory.drawn, random);
    BumpEnergy energy(settings.stray);
    at::Tensor samples = random.uniform({batch, 2});
    std::vector<Graph> graphs{{"Mean R", {{"Everywhere"}, {"On the data"}}}, {"Probability far from the data", {{""}}}};
    if (settings.objective == PlaneLoss::Contrastive && settings.stray == 0)
        graphs.back() = {"‖∇R‖ beside the data", {{""}}};

    for (int update = 0; update <= settings.updates; ++update) {
        if (update % std::max(settings.updates / scenes, 1) == 0 || update == settings.updates) {
            Scene scene{{contourPanel("R. Drag to draw your own data", energy.read(planeGrid()).energies, 10)},
                        {},
                        judge(energy, data)};
            scene.panels.front().drawable = true;
            scene.panels.front().marks = {{Marks::Style::Dots, 1, pointsOf(data), "Data"}};
            if (settings.objective != PlaneLoss::Energy && update > 0)
                scene.panels.front().marks.push_back({Marks::Style::Rings, 2, pointsOf(samples), "Samples"});
            graphs[0].add(update, {scene.figures["height"], scene.figures["height"] - scene.figures["contrast"]});
            graphs[1].add(update, {scene.figures[graphs[1].title.starts_with('P') ? "stray-mass" : "steepness"]});
            scene.graphs = graphs;
            scene.caption = fmt::format("Update {}", update);
            laboratory.present(scene);
        }

        const at::Tensor picked =
            data.index_select(0, random.uniform({batch}).mul(data.size(0)).to(at::kLong).clamp_max(data.size(0) - 1))
                .add(random.normal({batch, 2}), planeDataNoise);
        at::Tensor gradient = energy.read(picked).byWeights;
        if (settings.objective != PlaneLoss::Energy) {
            const at::Tensor start =
                settings.objective == PlaneLoss::Contrastive
                    ? picked
                    : samples.where(random.uniform({batch, 1}).gt(restarts), random.uniform({batch, 2}));
            samples = start;
            for (int step = 0; step < settings.chainSteps; ++step) {
                const at::Tensor slope = energy.read(samples).gradient.sub(samples.sub(start), pullUnit * settings.mu);
                samples = langevinStep(samples, slope, random.normal({batch, 2}), chain)
                              .abs_()
                              .neg_()
                              .add_(1)
                              .abs_()
                              .neg_()
                              .add_(1); // reflected at the edges
            }
            gradient = gradient.sub(energy.read(samples).byWeights);
        }
        energy.descend(gradient, settings.rate);
    }
}

/// The data lie on a vertical line, and the model is another at theta. Two losses move theta.
void runSupports(const SupportSettings& settings, const Laboratory& laboratory)
{
    using enum Marks::Style;
    constexpr int steps = 80;
    constexpr double dataAt = 0.15;
    constexpr double stride = 0.025;
    // A trace of density everywhere keeps the loss finite. It does not give it a slope.
    const auto surprise = [&](double gap) {
        return -std::log(1e-3 + (0.75 * std::max(1 - std::pow(gap / settings.width, 2), 0.0) / settings.width));
    };
    const auto distance = [](double gap) { return std::abs(gap); };
    const std::array<std::tuple<const char*, const char*, std::function<double(double)>>, 2> losses{
        {{"Likelihood", "likelihood-gap", surprise}, {"Distance moved", "transport-gap", distance}}};

    Random random(1);
    const at::Tensor heights = at::linspace(0.05, 0.95, 60);
    const auto line = [&](double x, double width) {
        return pointsOf(at::stack({random.uniform({60}).sub(random.uniform({60})).mul(width).add(x), heights}, 1));
    };
    Scene scene{{},
                {{"−log likelihood against the gap, in hundredths", {{""}}},
                 {"The gap against the update", {{"Likelihood"}, {"Distance moved"}}}}};
    for (int hundredths = 0; hundredths <= 80; ++hundredths)
        scene.graphs[0].add(hundredths, {surprise(hundredths / 100.0)});
    std::vector gaps(losses.size(), settings.start);
    for (int step = 0; step <= steps; ++step) {
        scene.panels.clear();
        scene.graphs[1].add(step, gaps);
        for (auto gap = gaps.begin(); const auto& [title, figure, loss] : losses) {
            scene.panels.push_back({.title = title,
                                    .marks = {{Dots, 1, line(dataAt, 0), "Data"},
                                              {Rings, 2, line(dataAt + *gap, settings.width), "Model"}}});
            scene.figures[figure] = std::abs(*gap);
            const double slope = (loss(*gap + 0.01) - loss(*gap - 0.01)) / 0.02;
            *gap++ -= stride * std::clamp(slope, -1.0, 1.0) * (1 - (0.7 * step / steps));
        }
        laboratory.present(scene);
    }
}

} // namespace

std::vector<LessonExperiment> learningExperiments()
{
    return {LessonExperiment::of("learning", runLearning), LessonExperiment::of("supports", runSupports)};
}

} // namespace priorscope
