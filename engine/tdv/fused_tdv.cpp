#include "engine/tdv/fused_tdv.h"

#include "engine/tdv/potential.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace priorscope {
namespace {

using kernel::Direction;
using kernel::PackedFilter;
using Kind = TdvLayer::Kind;

static_assert(TdvArchitecture::maxFeatures <= kernel::maxGroups * kernel::groupSize);
static_assert(TdvArchitecture::maxChannels <= kernel::groupSize);

kernel::Planes planesOf(const at::Tensor& contiguous)
{
    return {contiguous.data_ptr<float>(), contiguous.size(1), contiguous.size(2), contiguous.size(3)};
}

} // namespace

FusedTdv::FusedTdv(const TdvWeights& weights, Precision precision)
    : m_architecture(weights.architecture), m_layers(m_architecture.layers()), m_filters(weights.filters.size()),
      m_precision(precision)
{
    load(weights);
}

void FusedTdv::load(const TdvWeights& weights)
{
    using Narrow = PackedFilter::Narrow;
    const auto given = [&](std::size_t index) { return weights.filters[index].detach().cpu(); };
    const at::Tensor head = given(TdvArchitecture::lastFilter);
    m_filters[TdvArchitecture::firstFilter] =
        PackedFilter::winograd(given(TdvArchitecture::firstFilter), Narrow::Input);
    m_head = at::zeros({kernel::groupsFor(m_architecture.features) * kernel::groupSize}, at::kFloat);
    m_head.narrow(0, 0, m_architecture.features).copy_(head.flatten());
    for (const TdvLayer& layer : m_layers) {
        if (layer.kind != Kind::Micro) {
            m_filters[layer.filter] = PackedFilter::direct(given(layer.filter));
            continue;
        }
        const at::Tensor second = given(layer.filter + 1);
        m_filters[layer.filter] = PackedFilter::winograd(given(layer.filter));
        m_filters[layer.filter + 1] =
            &layer == &m_layers.back()
                ? PackedFilter::winograd(second.mul(head.transpose(0, 1)).sum(0, true), Narrow::Output)
                : PackedFilter::winograd(second);
    }
}

std::int64_t FusedTdv::tileSide() const
{
    constexpr double budget = 5e8;
    constexpr std::int64_t step = 64;
    double bytes = 2 * sizeof(float) * 4.0 / 3; // two maps on each scale
    for (const TdvLayer& layer : m_layers)
        bytes += layer.kind == Kind::Micro ? sizeof(std::int16_t) * std::pow(0.25, layer.scale) : 0;
    const auto features = static_cast<double>(kernel::groupsFor(m_architecture.features) * kernel::groupSize);
    return std::max<std::int64_t>(std::llround(std::sqrt(budget / bytes / features)) / step, 4) * step;
}

kernel::Branch FusedTdv::branchOf(const TdvLayer& layer, Direction direction, const kernel::Slopes& slopes) const
{
    const std::size_t backward = direction == Direction::Backward ? 1 : 0;
    return {direction, m_filters[layer.filter + backward][direction], m_filters[layer.filter + 1 - backward][direction],
            slopes};
}

kernel::Slopes FusedTdv::takeSlopes(const kernel::Extent& extent) const
{
    if (m_precision == Precision::Exact)
        return m_workspace.takeMap<float>(extent);
    return m_workspace.takeMap<std::int16_t>(extent);
}

void FusedTdv::apply(const TdvLayer& layer, Direction direction, const kernel::Slopes& slopes,
                     std::vector<Level>& levels) const
{
    const bool forward = direction == Direction::Forward;
    Level& level = levels[layer.scale];
    const PackedFilter& filter = m_filters[layer.filter];
    if (layer.kind == Kind::Micro) {
        m_workspace.run(kernel::MicroPass{branchOf(layer, direction, slopes), level.current, level.spare},
                        level.current.extent);
        std::swap(level.current, level.spare);
        return;
    }
    Level& coarser = levels[layer.scale + 1];
    if ((layer.kind == Kind::Down) == forward) {
        m_workspace.run(kernel::DownPass{level.current, filter[Direction::Forward], coarser.current, coarser.zero},
                        coarser.current.extent, kernel::maxStripWidth / 2);
        coarser.zero = false;
    } else {
        m_workspace.run(kernel::UpPass{coarser.current, filter[Direction::Backward], level.current},
                        level.current.extent);
    }
}

Evaluation FusedTdv::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    if (y.dim() != 4 || y.size(1) != m_architecture.channels || y.numel() == 0)
        throw std::invalid_argument("The pictures' shape does not fit the network.");
    const at::Tensor picture = y.detach().contiguous();
    const kernel::Extent finest{y.size(0), y.size(2), y.size(3), kernel::groupsFor(m_architecture.features)};
    m_workspace.restart(at::get_num_threads(), finest.groups, request.stop);
    std::vector<Level> levels;
    for (kernel::Extent extent = finest; std::ssize(levels) < m_architecture.scales;) {
        levels.push_back({m_workspace.takeMap<float>(extent), m_workspace.takeMap<float>(extent)});
        extent.height = (extent.height + 1) / 2;
        extent.width = (extent.width + 1) / 2;
    }
    const kernel::FeatureMap& features = levels.front().current;
    const PackedFilter& first = m_filters[TdvArchitecture::firstFilter];

    m_workspace.run(kernel::EmbedPass{planesOf(picture), first[Direction::Forward], features}, finest);
    std::vector<kernel::Slopes> slopes(m_layers.size());
    for (std::size_t i = 0; i < m_layers.size() && request.gradient; ++i) {
        if (m_layers[i].kind == Kind::Micro)
            slopes[i] = takeSlopes(levels[m_layers[i].scale].current.extent);
    }
    const std::size_t beforeHead = m_layers.size() - 1;
    const auto runHead = [&](Direction direction, const at::Tensor& response) {
        m_workspace.run(kernel::HeadPass{branchOf(m_layers.back(), direction, slopes.back()), features,
                                         m_head.data_ptr<float>(), planesOf(response)},
                        finest);
    };
    for (std::size_t i = 0; i < beforeHead; ++i)
        apply(m_layers[i], Direction::Forward, slopes[i], levels);
    const at::Tensor response = at::empty({finest.pictures, 1, finest.height, finest.width}, at::kFloat);
    runHead(Direction::Forward, response);
    const PotentialOutput potential = applyPotential(response, m_architecture, request);
    if (!request.gradient)
        return {potential.map, {}};

    runHead(Direction::Backward, potential.pull.contiguous());
    for (Level& level : levels)
        level.zero = true;
    for (std::size_t i = beforeHead; i-- > 0;)
        apply(m_layers[i], Direction::Backward, slopes[i], levels);
    const at::Tensor gradient = at::empty(y.sizes(), at::kFloat);
    m_workspace.run(kernel::ProjectPass{features, first[Direction::Backward], planesOf(gradient)}, finest);
    return {potential.map, gradient};
}

} // namespace priorscope
