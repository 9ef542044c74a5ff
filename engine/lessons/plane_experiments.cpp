// Minimising and sampling, on pictures of two pixels.

#include "engine/lessons/experiment.h"
#include "engine/lessons/plane.h"
#include "engine/sampling/langevin.h"
#include "engine/solvers/solver.h"

namespace priorscope {

// NOLINTBEGIN(misc-use-internal-linkage): describe() and enumNames() are found by their arguments
struct ProximalSettings {
    double lambda = 1;
    double lipschitz = 2;
    bool backtracking = true;
};

void describe(auto&& visit, ProximalSettings& o)
{
    visit(o.lambda, OptionInfo{"lambda", "Larger trusts the data more.", 1e-3, 1e3});
    visit(o.lipschitz, OptionInfo{"lipschitz", "L at the start. A step is 1 / L long.", 0.1, 1e4});
    visit(o.backtracking,
          OptionInfo{"backtracking", "Doubles L until a step is safe, and halves it after each.", 0, 1});
}

enum class Terrain : std::uint8_t { Ring, Banana, Wells };

constexpr auto enumNames(Terrain /*tag*/)
{
    return std::to_array<std::string_view>({"ring", "banana", "wells"});
}

struct SamplerSettings {
    Terrain energy = Terrain::Ring;
    double step = 0.04;
    bool metropolis = false;
    int steps = 150;
};

void describe(auto&& visit, SamplerSettings& o)
{
    visit(o.energy, OptionInfo{"energy", "The energy to sample."});
    visit(o.step,
          OptionInfo{"step",
                     "The root of Langevin's epsilon, the width of a random walk's step, and the length of a leap.",
                     1e-3, 0.5});
    visit(o.metropolis,
          OptionInfo{"metropolis", "Accepts or rejects each Langevin step, which removes its bias.", 0, 1});
    visit(o.steps, OptionInfo{"steps", "Steps of each chain.", 1, 1000});
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Student's t on the difference of the two pixels, as in a Field of Experts. It notes where it is evaluated.
class TwoPixelPrior final : public Regulariser {
public:
    explicit TwoPixelPrior(std::vector<MapPoint>* visits = nullptr) : m_visits(visits) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        constexpr double weight = 0.04;
        constexpr double width = 0.1;
        if (m_visits != nullptr)
            m_visits->push_back(pointsOf(y).front());
        const at::Tensor t = y.diff(1, 3).div(width);
        const at::Tensor slope = t.div(t.square().add(1)).mul(2 * weight / width);
        return {t.square().log1p().mul(weight), at::cat({slope.neg(), slope}, 3)};
    }

private:
    std::vector<MapPoint>* m_visits;
};

void runProximal(const ProximalSettings& settings, const Laboratory& laboratory)
{
    using enum Marks::Style;
    constexpr int steps = 16;
    const MapPoint x = laboratory.drawn.empty() ? MapPoint{0.3, 0.62} : laboratory.drawn.back().place;
    const at::Tensor observed = at::tensor({x.x, x.y}).to(at::kFloat).view({1, 1, 1, 2});
    const at::Tensor grid = planeGrid().view({-1, 1, 1, 2});
    Panel map = contourPanel("E = λD + R, over the two pixels",
                             TwoPixelPrior().evaluate(grid, {}).energies().add(
                                 grid.sub(observed).square().sum({1, 2, 3}), settings.lambda / 2),
                             0.2 + (0.15 * settings.lambda));
    map.drawable = true;

    std::vector<MapPoint> trials;
    const std::vector<Stage> stages{{std::make_shared<TwoPixelPrior>(&trials), settings.lambda, 0, steps}};
    Scene scene{{},
                {{"Energy against the iteration", {{"E"}}}, {"L against the iteration", {{"L"}}, true}},
                {{"rises", 0}, {"rejected", 0}}};
    std::vector<MapPoint> path;
    SolverState before;
    const auto watch = [&](const SolverState& state) {
        path.push_back(pointsOf(state.iterate).front());
        trials.pop_back(); // the one that was accepted
        const bool moved = state.record.index > 0;

        const MapPoint halfway =
            moved ? pointsOf(before.iterate.sub(before.prior.gradient, 1 / state.record.lipschitz)).front()
                  : path.back();
        map.marks = {{Line, 3, path, "Path"},
                     {Dots, 1, {x}, "Data x"},
                     {Rings, 1, trials, "Rejected"},
                     {Arrow, 0, {path[path.size() - (moved ? 2 : 1)], halfway}, "Gradient step"},
                     {Arrow, 2, {halfway, path.back()}, "Prox"}};
        scene.panels = {map};
        scene.graphs[0].add(state.record.index, {state.record.energy()});
        scene.graphs[1].add(state.record.index, {state.record.lipschitz});
        scene.figures["energy"] = state.record.energy();
        scene.figures["rises"] += moved && state.record.energy() > before.record.energy() + 1e-6 ? 1 : 0;
        scene.figures["rejected"] += static_cast<double>(std::exchange(trials, {}).size());
        scene.caption = fmt::format("Steps that raised the energy: {} · steps rejected: {}", scene.figures["rises"],
                                    scene.figures["rejected"]);
        laboratory.present(scene);
        before = state;
    };
    const SolverRun run{std::make_shared<MaskedFidelity>(std::make_shared<Mask>(), DataTerm::Squared, observed),
                        stages,
                        at::tensor({0.92F, 0.3F}).view({1, 1, 1, 2}),
                        settings.lipschitz,
                        1e-6,
                        watch,
                        laboratory.stop};
    (settings.backtracking ? solveProximalGradient : solveFixedSteps)(run);
}

/// Four samplers on one energy. Each takes and gives points [N, 2].
class Samplers {
public:
    explicit Samplers(const SamplerSettings& settings) : m_settings(settings) {}

    [[nodiscard]] at::Tensor energy(const at::Tensor& points) const
    {
        const at::Tensor x = points.select(-1, 0).sub(0.5);
        const at::Tensor y = points.select(-1, 1).sub(0.5);
        const auto well = [](const at::Tensor& distance, double width) {
            return distance.square().div(2 * width * width);
        };
        if (m_settings.energy == Terrain::Ring)
            return well(x.square().add(y.square()).add(1e-9).sqrt().sub(0.3), 0.045);
        if (m_settings.energy == Terrain::Banana)
            return well(x, 0.17).add(well(y.add(x.square(), 3.5).sub(0.22), 0.05));
        const auto pull = [&](double offset) { return well(x.add(offset), 0.07).add(well(y.sub(offset), 0.07)).neg(); };
        return pull(0.19).logaddexp(pull(-0.19)).neg();
    }

    at::Tensor langevin(const at::Tensor& points)
    {
        const LangevinOptions options{.stepSize = m_settings.step * m_settings.step};
        const ChainPoint from = measured(points);
        const at::Tensor next =
            langevinStep(from.y, from.gradient, m_random.normal(from.y.sizes()), options).view({-1, 2}).clamp(-1, 2);
        return m_settings.metropolis ? chosen(points, next, logAcceptance(from, measured(next), options)) : next;
    }

    at::Tensor randomWalk(const at::Tensor& points)
    {
        const at::Tensor next = points.add(m_random.normal(points.sizes()), m_settings.step);
        return chosen(points, next, energy(points).sub(energy(next)));
    }

    /// Draws each coordinate in turn from its conditional, which is tabulated.
    at::Tensor gibbs(const at::Tensor& points)
    {
        constexpr int cells = 80;
        const at::Tensor next = points.clone();
        for (const std::int64_t axis : {0, 1}) {
            const at::Tensor line = next.unsqueeze(1).repeat({1, cells, 1});
            line.select(2, axis).copy_(at::arange(cells).add(0.5).div(cells));
            const at::Tensor below = energy(line).neg().softmax(1).cumsum(1).lt(m_random.uniform({points.size(0), 1}));
            next.select(1, axis).copy_(below.sum(1).add(m_random.uniform({points.size(0)})).div(cells));
        }
        return next;
    }

    at::Tensor hamiltonian(const at::Tensor& points)
    {
        constexpr int leaps = 8;
        const at::Tensor first = m_random.normal(points.sizes());
        at::Tensor momentum = first;
        at::Tensor next = points;
        for (int leap = 0; leap <= leaps; ++leap) {
            momentum =
                momentum.sub(measured(next).gradient.view({-1, 2}), m_settings.step * (leap % leaps == 0 ? 0.5 : 1));
            next = leap < leaps ? next.add(momentum, m_settings.step) : next;
        }
        const auto total = [&](const at::Tensor& place, const at::Tensor& speed) {
            return energy(place).add(speed.square().sum(1), 0.5);
        };
        return chosen(points, next, total(points, first).sub(total(next, momentum)));
    }

private:
    [[nodiscard]] ChainPoint measured(const at::Tensor& points) const
    {
        const at::Tensor leaf = points.detach().requires_grad_();
        const at::Tensor energies = energy(leaf);
        energies.sum().backward();
        return {points.view({-1, 1, 1, 2}), energies.detach(), leaf.grad().view({-1, 1, 1, 2})};
    }

    at::Tensor chosen(const at::Tensor& old, const at::Tensor& proposed, const at::Tensor& logRatio)
    {
        return proposed.where(m_random.uniform({old.size(0)}).log().lt(logRatio).unsqueeze(1), old);
    }

    SamplerSettings m_settings;
    Random m_random{1};
};

void runSamplers(const SamplerSettings& settings, const Laboratory& laboratory)
{
    constexpr int chains = 400;
    constexpr int bins = 12;
    constexpr double memory = 0.93;
    activate({1, "cpu"});
    Samplers samplers(settings);
    const auto histogram = [](const at::Tensor& points, const at::Tensor& weights) {
        const at::Tensor cell = points.mul(bins).clamp(0, bins - 1).to(at::kLong);
        return at::zeros({bins * bins}).index_add_(0, cell.select(1, 0).add(cell.select(1, 1), bins), weights);
    };
    const at::Tensor fine = planeGrid(10 * bins);
    const at::Tensor truth = histogram(fine, samplers.energy(fine).neg().softmax(0));

    const std::array<std::tuple<const char*, const char*, at::Tensor (Samplers::*)(const at::Tensor&)>, 4> methods{
        {{"Langevin", "langevin", &Samplers::langevin},
         {"Gibbs", "gibbs", &Samplers::gibbs},
         {"Random walk", "random-walk", &Samplers::randomWalk},
         {"Hamiltonian", "hamiltonian", &Samplers::hamiltonian}}};
    Scene scene{{}, {{"Share of the samples that is misplaced", {}}}};
    for (const auto& [title, figure, move] : methods) {
        scene.panels.push_back(contourPanel(title, samplers.energy(planeGrid()), 8));
        scene.graphs.front().curves.push_back({title});
    }
    std::vector points(methods.size(), at::tensor({0.22F, 0.72F}).repeat({chains, 1}));
    std::vector recent(methods.size(), at::zeros_like(truth));
    for (int step = 0; step < settings.steps; ++step) {
        std::vector<double> errors;
        for (std::size_t i = 0; const auto& [title, figure, move] : methods) {
            points[i] = (samplers.*move)(points[i]);
            recent[i] = recent[i].mul(memory).add(histogram(points[i], at::ones({chains})));
            scene.figures[figure] =
                errors.emplace_back(recent[i].div(recent[i].sum()).sub(truth).abs().sum().item<double>() / 2);
            scene.panels[i].marks = {{Marks::Style::Dots, static_cast<int>(i), pointsOf(points[i])}};
            ++i;
        }
        scene.graphs.front().add(step, errors);
        laboratory.present(scene);
    }
}

} // namespace

std::vector<LessonExperiment> planeExperiments()
{
    return {LessonExperiment::of("proximal-gradient", runProximal), LessonExperiment::of("samplers", runSamplers)};
}

} // namespace priorscope
