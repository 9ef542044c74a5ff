#include "engine/priors/weights.h"

namespace priorscope {

Use Weights::use() const
{
    const auto* structured = std::get_if<StructuredWeights>(this);
    return structured != nullptr ? structured->architecture.use : Use::Pictures;
}

int Weights::features() const
{
    const auto* tdv = std::get_if<TdvWeights>(this);
    return tdv != nullptr ? tdv->architecture.features : static_cast<int>(firstFilters().size(0));
}

int Weights::channels() const
{
    return std::visit([](const auto& weights) { return weights.channels(); }, *this);
}

NamedTensors Weights::named() const
{
    return std::visit([](const auto& weights) { return weights.named(); }, *this);
}

std::vector<at::Tensor> Weights::parameters() const
{
    return std::visit([](const auto& weights) { return weights.parameters(); }, *this);
}

at::Tensor Weights::firstFilters() const
{
    return std::visit([](const auto& weights) { return weights.firstFilters(); }, *this);
}

std::string Weights::description() const
{
    return std::visit([](const auto& weights) { return weights.description(); }, *this);
}

Weights Weights::copyTo(const c10::Device& device) const
{
    return std::visit([&](const auto& weights) { return Weights(weights.copyTo(device)); }, *this);
}

void Weights::project(bool zeroMean)
{
    std::visit([&](auto& weights) { weights.project(zeroMean); }, *this);
}

} // namespace priorscope
