// The support vector machine, and its structured form trained with cutting planes.

#include "engine/base/random.h"
#include "engine/lessons/experiment.h"
#include "engine/lessons/plane.h"

#include <numeric>

namespace priorscope {

// NOLINTBEGIN(misc-use-internal-linkage): describe() and enumNames() are found by their arguments
struct MachineSettings {
    double penalty = 1;
    double spread = 0.07;
};

void describe(auto&& visit, MachineSettings& o)
{
    visit(o.penalty, OptionInfo{"penalty", "C: the price of entering the margin.", 1e-4, 1e4});
    visit(o.spread, OptionInfo{"spread", "How far each class is scattered, unless you draw your own.", 0, 0.5});
}

enum class Rescaling : std::uint8_t { Margin, Slack };

constexpr auto enumNames(Rescaling /*tag*/)
{
    return std::to_array<std::string_view>({"margin", "slack"});
}

struct CuttingSettings {
    Rescaling rescaling = Rescaling::Margin;
    double penalty = 1;
    double noise = 0.8;
    bool augmented = true;
};

void describe(auto&& visit, CuttingSettings& o)
{
    visit(o.rescaling,
          OptionInfo{"rescaling", "Whether a worse labelling needs a wider margin, or pays more for its slack."});
    visit(o.penalty, OptionInfo{"penalty", "C: the price of entering the margin.", 1e-4, 1e3});
    visit(o.noise, OptionInfo{"noise", "The deviation of the noise on labels of 1 and -1.", 0, 3});
    visit(o.augmented,
          OptionInfo{"augmented",
                     "Looks for the labelling that violates its margin most, and not for the likeliest wrong one.", 0,
                     1});
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Minimises |w|^2 / 2 + C times the sum of the examples' slacks, where w.normal >= height - slack for each of an
/// example's planes. It ascends the dual, in which each example spreads C over its planes.
class MarginProblem {
public:
    using Vector = std::array<double, 3>;
    struct Plane {
        Vector normal{};
        double height = 0;
        double share = 0;
    };

    /// Each example starts with the plane "slack >= 0".
    MarginProblem(std::size_t examples, double penalty)
        : m_planes(examples, {Plane{{}, 0, penalty}}), m_penalty(penalty)
    {
    }

    [[nodiscard]] const Vector& weights() const { return m_weights; }
    [[nodiscard]] const std::vector<Plane>& planesOf(std::size_t example) const { return m_planes[example]; }
    [[nodiscard]] double violation(const Plane& plane) const { return plane.height - dot(m_weights, plane.normal); }
    [[nodiscard]] double slack(std::size_t example) const
    {
        return violation(std::ranges::max(m_planes[example], {}, [&](const Plane& plane) { return violation(plane); }));
    }

    [[nodiscard]] double objective() const
    {
        double sum = dot(m_weights, m_weights) / 2;
        for (std::size_t example = 0; example < m_planes.size(); ++example)
            sum += m_penalty * slack(example);
        return sum;
    }

    void add(std::size_t example, const Plane& plane) { m_planes[example].push_back(plane); }

    void ascend(int sweeps)
    {
        for (; sweeps > 0; --sweeps) {
            for (std::vector<Plane>& planes : m_planes)
                moveShare(planes);
        }
    }

private:
    static double dot(const Vector& a, const Vector& b)
    {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    }

    /// From the least violated plane that has any to the most violated.
    void moveShare(std::vector<Plane>& planes)
    {
        Plane& to = *std::ranges::max_element(planes, {}, [&](const Plane& plane) { return violation(plane); });
        Plane& from = *std::ranges::min_element(
            planes, {}, [&](const Plane& plane) { return plane.share > 0 ? violation(plane) : 1e300; });
        Vector direction{};
        std::ranges::transform(to.normal, from.normal, direction.begin(), std::minus());
        const double amount =
            std::min((violation(to) - violation(from)) / (dot(direction, direction) + 1e-12), from.share);
        to.share += amount;
        from.share -= amount;
        std::ranges::transform(m_weights, direction, m_weights.begin(),
                               [&](double weight, double change) { return weight + (amount * change); });
    }

    std::vector<std::vector<Plane>> m_planes;
    double m_penalty;
    Vector m_weights{};
};

/// Where a x + b y = c, well beyond the panel on both sides.
std::vector<MapPoint> lineWhere(double a, double b, double c)
{
    const double length = std::max(std::hypot(a, b), 1e-9);
    const double offset = (c - (0.5 * (a + b))) / length / length;
    const MapPoint foot{0.5 + (a * offset), 0.5 + (b * offset)};
    return {{foot.x - (b / length), foot.y + (a / length)}, {foot.x + (b / length), foot.y - (a / length)}};
}

void runMachine(const MachineSettings& settings, const Laboratory& laboratory)
{
    using enum Marks::Style;
    constexpr double unit = 10; // the plane is ten units wide
    std::vector<DrawnPoint> points = laboratory.drawn;
    for (const MapPoint offset : laboratory.drawn.empty() ? pointsOf(Random(3).normal({50, 2}).mul(settings.spread))
                                                          : std::vector<MapPoint>()) {
        const bool second = points.size() % 2 == 1;
        points.push_back({{(second ? 0.68 : 0.32) + offset.x, (second ? 0.36 : 0.64) + offset.y}, second});
    }
    MarginProblem problem(points.size(), settings.penalty);
    for (std::size_t i = 0; const auto& [place, second] : points) {
        const double sign = second ? 1 : -1;
        problem.add(i++, {{sign * unit * (place.x - 0.5), sign * unit * (place.y - 0.5), sign * unit / 2}, 1});
    }

    Graph graph{"Objective against the round", {{""}}, true};
    for (int round = 1; round <= 30; ++round) {
        problem.ascend(1 + (round * round / 4));
        const auto [a, b, bias] = problem.weights();
        const auto level = [&](double value) { return lineWhere(a, b, (value / unit) + (0.5 * (a + b - bias))); };
        Panel panel{.title = "Drag to draw one class, and with the right button the other",
                    .marks = {{Dots, 0},
                              {Dots, 1},
                              {Rings, 2, {}, "Support vectors"},
                              {Line, 3, level(0), "Boundary"},
                              {Dashes, 3, level(1), "Margin"},
                              {Dashes, 3, level(-1)}},
                    .drawable = true};
        double errors = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            panel.marks[points[i].second ? 1 : 0].points.push_back(points[i].place);
            if (problem.planesOf(i).back().share > 1e-9)
                panel.marks[2].points.push_back(points[i].place);
            errors += problem.slack(i) > 1 ? 1 : 0;
        }
        graph.add(round, {problem.objective()});
        const double margin = 2 / std::max(std::hypot(a, b), 1e-3);
        const auto supporting = static_cast<double>(panel.marks[2].points.size());
        laboratory.present({{panel},
                            {graph},
                            {{"margin", margin}, {"support-vectors", supporting}, {"errors", errors}},
                            fmt::format("The margin is {:.2f} wide · {} support vectors · {} on the wrong side", margin,
                                        supporting, errors)});
    }
}

/// Rows of labels, 1 or -1, to be told from their noisy copies. A labelling's score is w.Psi, with a feature for its
/// agreement with the data and one for the agreement of its neighbours. The rows are short enough to try them all.
class Labelling {
public:
    static constexpr int length = 10;

    Labelling(int count, double noise, std::uint64_t seed)
    {
        Random random(seed);
        const at::Tensor flips = random.uniform({count, length}).lt(at::arange(length).eq(0).mul(0.4).add(0.1));
        truth = flips.cumsum(1).remainder(2).mul(2).sub(1).to(at::kFloat);
        observed = truth.add(random.normal({count, length}), noise);
        all = at::arange(1 << length)
                  .unsqueeze(1)
                  .div(at::pow(2, at::arange(length)), "floor")
                  .remainder(2)
                  .mul(2)
                  .sub(1)
                  .to(at::kFloat);
        const auto smoothness = [](const at::Tensor& rows) {
            return rows.slice(1, 1).mul(rows.slice(1, 0, -1)).sum(1);
        };
        losses = truth.mm(all.t()).neg().add(length).div(2);
        advantages = at::stack({observed.mul(truth).sum(1, true).sub(observed.mm(all.t())),
                                smoothness(truth).unsqueeze(1).sub(smoothness(all))},
                               2)
                         .div(2);
    }

    /// [count, labellings]: by how much the truth scores higher.
    [[nodiscard]] at::Tensor lead(const MarginProblem::Vector& w) const
    {
        return advantages.select(2, 0).mul(w[0]).add(advantages.select(2, 1), w[1]);
    }
    [[nodiscard]] at::Tensor predicted(const MarginProblem::Vector& w) const
    {
        return all.index_select(0, lead(w).argmin(1));
    }

    /// H of the thesis's Algorithm 1.
    [[nodiscard]] at::Tensor violations(const MarginProblem::Vector& w, Rescaling rescaling) const
    {
        return rescaling == Rescaling::Margin ? losses.sub(lead(w)) : losses.mul(lead(w).neg().add(1));
    }

    at::Tensor truth;
    at::Tensor observed;
    at::Tensor all;
    at::Tensor losses;     ///< [count, labellings]: the number of wrong labels.
    at::Tensor advantages; ///< [count, labellings, 2]: the truth's features less each labelling's.
};

Panel rowsPanel(std::string title, const at::Tensor& rows)
{
    return {std::move(title),
            toImage(rows.view({1, 1, rows.size(0), rows.size(1)}).clone()),
            Panel::Look::Picture,
            {-1.4, 1.4}};
}

void runCuttingPlanes(const CuttingSettings& settings, const Laboratory& laboratory)
{
    using enum Marks::Style;
    constexpr int examples = 10;
    constexpr double tolerance = 0.01;
    const double reach = settings.rescaling == Rescaling::Margin ? 4 : 2; // of the weights' panel
    activate({1, "cpu"});
    const Labelling data(examples, settings.noise, 4);
    const Labelling fresh(300, settings.noise, 5);
    MarginProblem problem(examples, settings.penalty);
    const auto place = [&](const MarginProblem::Vector& w) {
        return MapPoint{0.1 + (w[0] / reach), 0.9 - (w[1] / reach)};
    };

    Panel weights{.title = "The weights: data →, smoothness ↑"};
    std::vector path{place({})};
    Graph graph{"Objective against the number of planes", {{"With all labellings"}, {"With the planes so far"}}};
    const at::Tensor rivals = at::zeros_like(data.truth);
    for (int i = 0, idle = 0; idle < examples && path.size() < 200; i = (i + 1) % examples) {
        const auto example = static_cast<std::size_t>(i);
        const at::Tensor wanted = (settings.augmented ? data.violations(problem.weights(), settings.rescaling)
                                                      : data.lead(problem.weights()).neg())[i];
        const auto worst = wanted.masked_fill(data.losses[i].eq(0), -1e9).argmax().item<std::int64_t>();
        const auto loss = data.losses[i][worst].item<double>();
        const at::Tensor normal = data.advantages[i][worst].mul(settings.rescaling == Rescaling::Slack ? loss : 1);
        const MarginProblem::Plane plane{{normal[0].item<double>(), normal[1].item<double>()}, loss};
        rivals[i].copy_(data.all[worst]);
        if (idle = problem.violation(plane) > problem.slack(example) + tolerance ? 0 : idle + 1; idle > 0)
            continue;

        problem.add(example, plane);
        problem.ascend(3000);
        const MarginProblem::Vector& w = problem.weights();
        path.push_back(place(w));
        const double a = plane.normal[0] * reach;
        const double b = -plane.normal[1] * reach;
        weights.marks.push_back(
            {Dashes, 0, lineWhere(a, b, loss + (0.1 * a) + (0.9 * b)), weights.marks.empty() ? "Planes" : ""});

        const double whole = (std::hypot(w[0], w[1]) * std::hypot(w[0], w[1]) / 2)
                             + (settings.penalty * data.violations(w, settings.rescaling).amax(1).sum().item<double>());
        graph.add(static_cast<double>(weights.marks.size()), {whole, problem.objective()});
        Scene scene{{weights, rowsPanel("Observed", data.observed), rowsPanel("Truth", data.truth),
                     rowsPanel(settings.augmented ? "Worst violators" : "Likeliest errors", rivals),
                     rowsPanel("Predicted", data.predicted(w))},
                    {graph},
                    {{"planes", graph.curves[0].x.back()},
                     {"gap", whole - problem.objective()},
                     {"error", fresh.predicted(w).ne(fresh.truth).to(at::kFloat).mean().item<double>()},
                     {"threshold-error", fresh.observed.sign().ne(fresh.truth).to(at::kFloat).mean().item<double>()}}};
        scene.panels.front().marks.push_back({Line, 1, path, "Path of w"});
        scene.panels.front().marks.push_back({Rings, 1, {path.back()}});
        scene.caption = fmt::format(
            "{} of {} constraints · on fresh rows {:.1f} % of the labels are wrong, and by their sign alone {:.1f} %",
            weights.marks.size(), examples * (data.all.size(0) - 1), 100 * scene.figures["error"],
            100 * scene.figures["threshold-error"]);
        laboratory.present(scene);
    }
}

} // namespace

std::vector<LessonExperiment> marginExperiments()
{
    return {LessonExperiment::of("svm", runMachine), LessonExperiment::of("cutting-planes", runCuttingPlanes)};
}

} // namespace priorscope
