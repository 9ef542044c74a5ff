#include "engine/priors/difference_prior.h"

#include "engine/base/rows.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace priorscope {

/// The same row of each component of a field.
struct DifferencePrior::Rows {
    float* first;
    std::int64_t stride;
    std::int64_t width;

    /// The first row of a contiguous [components, N, C, H, W].
    static Rows of(const at::Tensor& field)
    {
        return {field.data_ptr<float>(), field.numel() / field.size(0), field.size(4)};
    }

    [[nodiscard]] float* operator[](int component) const { return first + (component * stride); }
    [[nodiscard]] Rows below(std::int64_t rows) const { return {first + (rows * width), stride, width}; }

    void clear(int components) const
    {
        for (int component = 0; component < components; ++component)
            std::fill_n((*this)[component], width, 0.0F);
    }

    void measure(const Norm& norm, float rounding, float* lengths) const
    {
        std::fill_n(lengths, width, rounding * rounding);
        for (int component = norm.begin; component < norm.end; ++component) {
            const float* values = (*this)[component];
            for (std::int64_t x = 0; x < width; ++x)
                lengths[x] += values[x] * values[x];
        }
        std::transform(lengths, lengths + width, lengths, [](float square) { return std::sqrt(square); });
    }

    /// By the norm's weight, over lengths of at least `shortest`, which are overwritten.
    void divide(const Norm& norm, float* lengths, float shortest) const
    {
        std::transform(lengths, lengths + width, lengths,
                       [=](float length) { return norm.weight / std::max(length, shortest); });
        for (int component = norm.begin; component < norm.end; ++component)
            std::transform(lengths, lengths + width, (*this)[component], (*this)[component], std::multiplies());
    }
};

namespace {

void addScaled(float* sums, const float* values, float factor, std::int64_t count)
{
    for (std::int64_t x = 0; x < count; ++x)
        sums[x] += factor * values[x];
}

/// Of `count` components, each of the shape of the last four axes of `like`.
std::array<std::int64_t, 5> fieldShape(std::int64_t count, const at::Tensor& like)
{
    return {count, like.size(-4), like.size(-3), like.size(-2), like.size(-1)};
}

} // namespace

DifferencePrior::DifferencePrior(std::vector<Term> terms, std::vector<Norm> norms)
    : m_terms(std::move(terms)), m_norms(std::move(norms)),
      m_sources(std::ranges::max(m_terms, {}, &Term::source).source + 1)
{
}

at::Tensor DifferencePrior::lift(const at::Tensor& y) const
{
    at::Tensor lifted = at::zeros(fieldShape(m_sources, y), at::kFloat);
    lifted[0].copy_(y);
    return lifted;
}

at::Tensor DifferencePrior::zeroDual(const at::Tensor& lifted) const
{
    return at::zeros(fieldShape(components(), lifted), at::kFloat);
}

void DifferencePrior::addApplied(const Rows& lifted, bool lastRow, float factor, const Rows& field) const
{
    for (const auto [component, source, towards, here, next] : m_terms) {
        const bool down = towards == Towards::Down;
        if (down && lastRow)
            continue;
        const float* values = lifted[source];
        const float* neighbours = values + (down ? lifted.width : 1);
        float* sums = field[component];
        for (std::int64_t x = 0, count = lifted.width - (down ? 0 : 1); x < count; ++x)
            sums[x] += factor * ((here * values[x]) + (next * neighbours[x]));
    }
}

void DifferencePrior::ascend(const at::Tensor& dual, const at::Tensor& lifted, double step) const
{
    const Rows from = Rows::of(lifted);
    const Rows to = Rows::of(dual);
    const std::int64_t height = lifted.size(3);
    forEachRow(from.stride / from.width, from.width, 1, [&](std::int64_t row, float* lengths) {
        const Rows field = to.below(row);
        addApplied(from.below(row), row % height == height - 1, static_cast<float>(step), field);
        for (const Norm& norm : m_norms) {
            field.measure(norm, 0, lengths);
            field.divide(norm, lengths, norm.weight);
        }
    });
}

at::Tensor DifferencePrior::adjoint(const at::Tensor& field) const
{
    at::Tensor lifted = at::empty(fieldShape(m_sources, field), at::kFloat);
    const Rows from = Rows::of(field);
    const Rows to = Rows::of(lifted);
    const std::int64_t height = field.size(3);
    const std::int64_t width = from.width;
    forEachRow(from.stride / width, width, 0, [&](std::int64_t row, float* /*scratch*/) {
        to.below(row).clear(m_sources);
        for (const auto [component, source, towards, here, next] : m_terms) {
            const float* values = from.below(row)[component];
            float* sums = to.below(row)[source];
            if (towards == Towards::Right) {
                addScaled(sums, values, here, width - 1);
                addScaled(sums + 1, values, next, width - 1);
                continue;
            }
            if (row % height < height - 1)
                addScaled(sums, values, here, width);
            if (row % height > 0)
                addScaled(sums, values - width, next, width);
        }
    });
    return lifted;
}

at::Tensor DifferencePrior::shares(const at::Tensor& lifted) const
{
    return evaluateLifted(lifted, 0, {.gradient = false}).map;
}

Evaluation DifferencePrior::evaluateLifted(const at::Tensor& lifted, double rounding,
                                           const EvaluationRequest& request) const
{
    const std::int64_t channels = lifted.size(2);
    const std::int64_t height = lifted.size(3);
    const std::int64_t width = lifted.size(4);
    const at::Tensor map = at::zeros({lifted.size(1), 1, height, width}, at::kFloat);
    const at::Tensor slope = request.gradient ? at::empty(fieldShape(components(), lifted), at::kFloat) : at::Tensor();
    const auto corner = static_cast<float>(rounding);
    const Rows from = Rows::of(lifted);
    auto* const shares = map.data_ptr<float>();
    forEachRow(lifted.size(1) * height, width, 1 + components(), [&](std::int64_t mapRow, float* lengths) {
        float* const sums = shares + (mapRow * width);
        const std::int64_t y = mapRow % height;
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const std::int64_t row = ((mapRow - y) * channels) + (channel * height) + y;
            const Rows field = request.gradient ? Rows::of(slope).below(row) : Rows{lengths + width, width, width};
            field.clear(components());
            addApplied(from.below(row), y == height - 1, 1, field);
            for (const Norm norm : m_norms) {
                field.measure(norm, corner, lengths);
                for (std::int64_t x = 0; x < width; ++x)
                    sums[x] += norm.weight * (lengths[x] - corner);
                if (request.gradient)
                    field.divide(norm, lengths, 1e-30F);
            }
        }
    });
    const auto weighted = [&](const at::Tensor& share) {
        return request.pixelWeights.defined() ? share.mul_(request.pixelWeights) : share;
    };
    return {weighted(map), request.gradient ? adjoint(weighted(slope)) : at::Tensor()};
}

} // namespace priorscope
