#include "engine/structured/weights.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/pixel_shuffle.h>

#include <cmath>

namespace priorscope {
namespace {

constexpr std::int64_t pixelsInCell = 1L * StructuredArchitecture::cell * StructuredArchitecture::cell;

struct TensorPlan {
    std::string name;
    std::vector<std::int64_t> shape;
    double deviation = 0; ///< Of its first values.
    double mean = 0;
};

int distinctSteps(const StructuredArchitecture& architecture)
{
    return architecture.structure.tied ? 1 : architecture.structure.steps;
}

void planNetwork(std::vector<TensorPlan>& plans, const StructuredArchitecture& architecture, std::int64_t taps)
{
    const auto addLayer = [&](const std::string& name, std::int64_t out, std::int64_t in, std::int64_t side,
                              double gain = 1.2) {
        plans.push_back({name, {out, in, side, side}, gain / std::sqrt(static_cast<double>(in * side * side))});
        plans.push_back({name + ".bias", {1, out}});
    };
    const auto width = [&](int scale) { return scale == 0 ? architecture.features : architecture.features * 3 / 2; };
    const EvidenceLayout layout = architecture.layout();
    addLayer("net.in", width(0), layout.planes() * pixelsInCell, taps, 0.7);
    for (int scale = 0; scale < architecture.scales; ++scale) {
        for (int block = 0; block < architecture.blocks; ++block)
            addLayer(fmt::format("net.{}.{}", scale, block), width(scale), width(scale), 3);
        if (scale == 0)
            continue;
        addLayer(fmt::format("net.{}.down", scale), width(scale), width(scale - 1), 3);
        addLayer(fmt::format("net.{}.up", scale), width(scale - 1), width(scale), 1, 0.5);
        addLayer(fmt::format("net.{}.join", scale), width(scale - 1), width(scale - 1), 3);
    }
    if (architecture.structure.unary)
        addLayer("net.unary", layout.channels * (1L + layout.proposals) * pixelsInCell, width(0), 1, 0.02);
    if (architecture.predictsWeights())
        plans.push_back({"net.weights", {architecture.structure.filters, width(0), 1, 1}, 0.01});
}

std::vector<TensorPlan> planTensors(const StructuredArchitecture& architecture)
{
    validate(architecture);
    // An odd number of cells, so that a filter has a middle one.
    if (architecture.filterSize % (2 * StructuredArchitecture::cell) != StructuredArchitecture::cell)
        throw UsageError("filter-size is {}, but a structured model takes 2, 6, 10 or 14.", architecture.filterSize);
    if (architecture.layout().channels != architecture.channels)
        throw Error("it has the wrong number of channels");

    const std::int64_t filters = architecture.structure.filters;
    const std::int64_t taps = architecture.filterSize / StructuredArchitecture::cell;
    const std::int64_t planes = architecture.channels * pixelsInCell;
    std::vector<TensorPlan> plans;
    for (int step = 0; step < distinctSteps(architecture); ++step) {
        const std::string prefix = fmt::format("step.{}.", step);
        plans.push_back({prefix + "W", {filters, planes, taps, taps}, 1 / std::sqrt(planes * taps * taps)});
        plans.push_back({prefix + "rates", {1, 3}});
        plans.push_back({prefix + "gains", {architecture.diffuses() ? 2 : 1, filters}});
    }
    if (!architecture.diffuses())
        plans.push_back({"root_h", {1, filters}, 0, 0.7});
    if (architecture.hasNetwork())
        planNetwork(plans, architecture, taps);
    return plans;
}

} // namespace

StructuredWeights StructuredWeights::random(const StructuredArchitecture& architecture, Random& random)
{
    StructuredWeights weights{architecture, {}};
    for (const TensorPlan& plan : planTensors(architecture))
        weights.tensors[plan.name] = random.normal(plan.shape).mul(plan.deviation).add(plan.mean);
    // The dual variable carries over from step to step, so the steps start with the same filters.
    for (int step = 1; step < distinctSteps(architecture); ++step)
        weights.ofStep(step, "W").copy_(weights.ofStep(0, "W"));
    weights.project(true);
    return weights;
}

StructuredWeights StructuredWeights::fromNamed(const NamedTensors& tensors, const StructuredArchitecture& architecture)
{
    StructuredWeights weights{architecture, {}};
    for (const TensorPlan& plan : planTensors(architecture))
        weights.tensors[plan.name] = requireTensor(tensors, plan.name, plan.shape);
    return weights;
}

const at::Tensor& StructuredWeights::ofStep(int step, std::string_view name) const
{
    return tensors.at(fmt::format("step.{}.{}", std::min(step, distinctSteps(architecture) - 1), name));
}

at::Tensor StructuredWeights::filtersOf(int step) const
{
    return at::pixel_shuffle(ofStep(step, "W").detach(), StructuredArchitecture::cell);
}

std::vector<at::Tensor> StructuredWeights::parameters() const
{
    std::vector<at::Tensor> all;
    for (const auto& [name, tensor] : tensors)
        all.push_back(tensor);
    return all;
}

std::string StructuredWeights::description() const
{
    const StructureOptions& structure = architecture.structure;
    return fmt::format("{} {} {} steps", structure.steps, structure.tied ? "tied" : "untied",
                       nameOf(structure.recurrence));
}

StructuredWeights StructuredWeights::copyTo(const c10::Device& device) const
{
    StructuredWeights copy{architecture, {}};
    for (const auto& [name, tensor] : tensors)
        copy.tensors[name] = tensor.detach().to(device).clone();
    return copy;
}

void StructuredWeights::project(bool /*zeroMean*/)
{
    const at::NoGradGuard noGradient;
    // A picture's channels share their offset. Each component of a flow has its own.
    const std::int64_t groups = architecture.use == Use::Pictures ? 1 : channels();
    const auto centre = [&](const at::Tensor& filters) {
        for (const at::Tensor& group : filters.slice(1, 0, channels() * pixelsInCell).chunk(groups, 1))
            group.sub_(group.mean({1, 2, 3}, true));
    };
    for (int step = 0; step < distinctSteps(architecture); ++step)
        centre(ofStep(step, "W"));
    if (architecture.hasNetwork())
        centre(tensors.at("net.in"));
}

} // namespace priorscope
