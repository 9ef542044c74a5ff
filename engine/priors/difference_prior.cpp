#include "engine/priors/difference_prior.h"

#include "engine/base/rows.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace priorscope {
namespace {

PRIORSCOPE_WIDE_LOOP void addScaled(float* sums, const float* values, float factor, std::int64_t count)
{
    for (std::int64_t x = 0; x < count; ++x)
        sums[x] += factor * values[x];
}

PRIORSCOPE_WIDE_LOOP void addCombined(float* sums, const float* values, std::int64_t offset, float here, float next,
                                      float factor, std::int64_t count)
{
    for (std::int64_t x = 0; x < count; ++x)
        sums[x] += factor * ((here * values[x]) + (next * values[x + offset]));
}

PRIORSCOPE_WIDE_LOOP void addSquares(float* sums, const float* values, std::int64_t count)
{
    for (std::int64_t x = 0; x < count; ++x)
        sums[x] += values[x] * values[x];
}

PRIORSCOPE_WIDE_LOOP void takeRoots(float* squares, std::int64_t count)
{
    for (std::int64_t x = 0; x < count; ++x)
        squares[x] = std::sqrt(squares[x]);
}

PRIORSCOPE_WIDE_LOOP void divideByLengths(float* values, const float* lengths, float shortest, float weight,
                                          std::int64_t count)
{
    for (std::int64_t x = 0; x < count; ++x)
        values[x] *= weight / std::max(lengths[x], shortest);
}

/// Of `count` components, each of the shape of the last four axes of `like`.
std::array<std::int64_t, 5> fieldShape(std::int64_t count, const at::Tensor& like)
{
    return {count, like.size(-4), like.size(-3), like.size(-2), like.size(-1)};
}

} // namespace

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
        for (int component = norm.begin; component < norm.end; ++component)
            addSquares(lengths, (*this)[component], width);
        takeRoots(lengths, width);
    }

    /// Multiplies by the norm's weight over the lengths, which count as at least `shortest`.
    void divide(const Norm& norm, const float* lengths, float shortest) const
    {
        for (int component = norm.begin; component < norm.end; ++component)
            divideByLengths((*this)[component], lengths, shortest, norm.weight, width);
    }
};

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
        if (towards == Towards::Right)
            addCombined(field[component], lifted[source], 1, here, next, factor, lifted.width - 1);
        else if (!lastRow)
            addCombined(field[component], lifted[source], lifted.width, here, next, factor, lifted.width);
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

at::Tensor DifferencePrior::descend(const at::Tensor& lifted, const at::Tensor& dual, double step) const
{
    at::Tensor result = at::empty(lifted.sizes(), at::kFloat);
    const Rows start = Rows::of(lifted);
    const Rows from = Rows::of(dual);
    const Rows to = Rows::of(result);
    const std::int64_t height = dual.size(3);
    const std::int64_t width = from.width;
    const auto factor = static_cast<float>(-step);
    forEachRow(from.stride / width, width, 0, [&](std::int64_t row, float* /*scratch*/) {
        for (int source = 0; source < m_sources; ++source)
            std::copy_n(start.below(row)[source], width, to.below(row)[source]);
        for (const auto [component, source, towards, here, next] : m_terms) {
            const float* values = from.below(row)[component];
            float* sums = to.below(row)[source];
            if (towards == Towards::Right) {
                addScaled(sums, values, factor * here, width - 1);
                addScaled(sums + 1, values, factor * next, width - 1);
                continue;
            }
            if (row % height < height - 1)
                addScaled(sums, values, factor * here, width);
            if (row % height > 0)
                addScaled(sums, values - width, factor * next, width);
        }
    });
    return result;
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
    return {weighted(map),
            request.gradient ? descend(lifted.new_zeros(lifted.sizes()), weighted(slope), -1) : at::Tensor()};
}

} // namespace priorscope
