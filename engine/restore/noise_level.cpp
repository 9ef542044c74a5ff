#include "engine/restore/noise_level.h"

#include "engine/base/tensor_image.h"
#include "engine/problem/reduction.h"
#include "engine/restore/camera_noise.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace priorscope {
namespace {

/// From all over a picture.
struct Patches {
    at::Tensor values; ///< [count, channels, rows, columns]

    /// With `together` a patch has all channels, and otherwise one.
    Patches(const Image& image, std::int64_t side, double most, bool together)
    {
        const std::int64_t rows = std::min<std::int64_t>(side, image.height());
        const std::int64_t columns = std::min<std::int64_t>(side, image.width());
        const auto places = static_cast<double>(together ? image.shape().pixels() : image.shape().values());
        // An odd stride, so that the patches do not all sit at one place in a JPEG block.
        const std::int64_t stride = (static_cast<std::int64_t>(std::sqrt(places / most)) / 2 * 2) + 1;
        values = toTensor(image)[0].unfold(1, rows, stride).unfold(2, columns, stride).permute({1, 2, 0, 3, 4});
        values = values.reshape({-1, together ? image.channels() : 1, rows, columns});
        keep(values.sum({1, 2, 3}).isnan().logical_not());
        if (values.size(0) == 0)
            throw Error("The mask leaves no part whole in which to estimate the noise. Give the noise level, sigma.");
    }

    void keep(const at::Tensor& wanted)
    {
        if (!wanted.all().item<bool>())
            values = values.index_select(0, wanted.nonzero().flatten());
    }

    /// For each patch, its values in flat rows and columns, as in a border, a caption or a burnt highlight, and those
    /// that are black or white. LibTorch's reductions are slow along such short axes.
    [[nodiscard]] std::pair<at::Tensor, at::Tensor> flatAndClipped() const
    {
        const at::Tensor dense = values.contiguous();
        const at::Tensor counts = at::zeros({2, dense.size(0)}, at::kLong);
        auto count = counts.accessor<std::int64_t, 2>();
        const auto flatValues = [](const float* line, std::int64_t length, std::int64_t step) -> std::int64_t {
            for (std::int64_t i = 1; i < length; ++i) {
                if (line[i * step] != *line)
                    return 0;
            }
            return length;
        };
        const std::int64_t channels = dense.size(1);
        const std::int64_t rows = dense.size(2);
        const std::int64_t columns = dense.size(3);
        const float* plane = dense.data_ptr<float>();
        for (std::int64_t i = 0, planes = dense.size(0) * channels; i < planes; ++i, plane += rows * columns) {
            for (std::int64_t row = 0; row < rows; ++row)
                count[0][i / channels] += flatValues(plane + (row * columns), columns, 1);
            for (std::int64_t column = 0; column < columns; ++column)
                count[0][i / channels] += flatValues(plane + column, rows, columns);
            count[1][i / channels] +=
                std::count_if(plane, plane + (rows * columns), [](float x) { return x == 0 || x == 1; });
        }
        return {counts[0], counts[1]};
    }

    /// Clipping hides noise, and so does a flat area.
    void keepVisibleNoise()
    {
        constexpr std::int64_t keepOneIn = 10;
        const auto [flat, clipped] = flatAndClipped();
        const at::Tensor hidden = flat.add(clipped);
        keep(hidden.le(std::get<0>(hidden.kthvalue((values.size(0) / keepOneIn) + 1))));
    }

    /// [count, channels, rows * columns], of the cosine transform.
    [[nodiscard]] at::Tensor power() const
    {
        return values.flatten(2).matmul(cosineBasis(values.size(2)).kron(cosineBasis(values.size(3))).t()).square_();
    }

    /// The two indices of each of those coefficients.
    [[nodiscard]] std::pair<at::Tensor, at::Tensor> frequencies() const
    {
        const at::Tensor index = at::arange(values.size(2) * values.size(3));
        return {index.div(values.size(3), "floor"), index.remainder(values.size(3))};
    }

    /// For patches of one channel: the power of each at the frequencies below a band, and its mean within it. The
    /// band is given as shares of the highest frequency.
    [[nodiscard]] std::pair<at::Tensor, at::Tensor> powerBelowAndIn(double above = 0.5, double upTo = 1) const
    {
        const auto [down, across] = frequencies();
        const at::Tensor height = down.add(across).to(at::kDouble).div_(values.size(2) + values.size(3) - 2);
        const at::Tensor below = height.gt(0).logical_and(height.le(above));
        // The first row and column hold the picture's straight edges, which the upper half does not reach.
        const at::Tensor band =
            height.gt(above).logical_and(height.le(upTo)).logical_and(down.mul(across).ge(upTo < 1 ? 1 : 0));
        const at::Tensor all = power().squeeze(1);
        return {all.mv(below.to(at::kFloat)), all.mv(band.div(band.sum().clamp_min(1)))};
    }
};

at::Tensor quietest(const at::Tensor& loudness, std::int64_t oneIn, std::int64_t least)
{
    return std::get<1>(loudness.topk(std::min(loudness.size(0), std::max(loudness.size(0) / oneIn, least)), 0, false));
}

struct Tone {
    double mean;
    double variance;
};

/// The noise at each of a series of brightnesses, without those at which it is cut off by white.
std::vector<Tone> noiseByBrightness(const Image& image)
{
    constexpr std::int64_t leastPatchesInTone = 40;
    Patches patches(image, 8, 60'000, false);
    if (const at::Tensor lively = patches.flatAndClipped().first.lt(patches.values[0].numel() / 2);
        lively.any().item<bool>())
        patches.keep(lively);
    const auto [low, high] = patches.powerBelowAndIn();
    const at::Tensor means = patches.values.mean({1, 2, 3});
    const at::Tensor white = patches.values.eq(1).to(at::kFloat).mean({1, 2, 3});
    const bool clipped = patches.values.amax().item<float>() <= 1;
    std::vector<Tone> tones;
    for (const at::Tensor& members :
         means.argsort().chunk(std::clamp<std::int64_t>(means.size(0) / leastPatchesInTone, 1, 16))) {
        if (clipped && !tones.empty() && white.take(members).mean().item<double>() > 0.04)
            break;
        const at::Tensor chosen = members.take(quietest(low.take(members), 6, 20));
        tones.push_back({means.take(chosen).mean().item<double>(), high.take(chosen).mean().item<double>()});
    }
    return tones;
}

/// Least squares on relative errors. Texture only ever adds variance, so tones above the line count for less.
std::pair<double, double> slopeAndIntercept(const std::vector<Tone>& tones)
{
    constexpr int rounds = 8;
    constexpr double tiny = 1e-30;
    double slope = 0;
    double intercept = 0;
    for (int round = 0; round < rounds; ++round) {
        std::array<double, 5> sums{};
        auto& [total, x, y, xx, xy] = sums;
        for (const auto [mean, variance] : tones) {
            const double excess =
                round == 0 ? 0 : std::max(1 - (((slope * mean) + intercept) / (variance + tiny)), 0.0);
            const double weight = 1 / (std::pow(variance + tiny, 2) * (1 + std::pow(excess / 0.07, 2)));
            sums = {total + weight, x + (weight * mean), y + (weight * variance), xx + (weight * mean * mean),
                    xy + (weight * mean * variance)};
        }
        // One tone alone cannot fix a line, so a faint pull takes it through the origin.
        const double pulled = total * (1 + 1e-4);
        slope = std::max(((pulled * xy) - (x * y)) / std::max((pulled * xx) - (x * x), tiny), 0.0);
        intercept = (y - (slope * x)) / pulled;
    }
    return {slope, intercept};
}

double levelInBand(const Image& image, double above, double upTo)
{
    if (image.shape().pixels() == 1)
        return 0;
    Patches patches(image, 8, 60'000, false);
    patches.keepVisibleNoise();
    const auto [low, high] = patches.powerBelowAndIn(above, upTo);
    return greyLevels * std::sqrt(high.take(quietest(low, 25, 300)).mean().item<double>());
}

} // namespace

double estimateNoiseLevel(const Image& image)
{
    return levelInBand(image, 0.5, 1);
}

double estimateMiddleNoise(const Image& image)
{
    return levelInBand(image, 0.3, 0.5);
}

double estimateCorrelatedNoise(const Image& image)
{
    constexpr std::int64_t side = 16;
    constexpr std::int64_t octaves = 4;
    constexpr std::int64_t tones = 7;
    if (std::min(image.height(), image.width()) < 2 * side)
        return estimateNoiseLevel(image);
    Patches patches(image, side, 8000, true);
    patches.keepVisibleNoise();
    patches.values = toOpponent(patches.values);
    const at::Tensor power = patches.power();
    const auto [down, across] = patches.frequencies();
    const at::Tensor octave = down.maximum(across).clamp_min(2).to(at::kFloat).add(0.5).log2().floor();
    const at::Tensor bands = octave.eq(at::arange(1, octaves).view({-1, 1})).to(at::kFloat);

    // The first row and column hold the picture's slopes. The rest is split like a chessboard, to choose and to
    // measure.
    const auto densities = [&, down = down, across = across](int parity) {
        const at::Tensor used = bands.mul(down.mul(across).gt(0)).mul(down.add(across).remainder(2).eq(parity));
        return power.matmul(used.div(used.sum(1, true)).t());
    };
    const std::array halves{densities(0), densities(1)};
    // Highlights and deep shadows are much quieter than the rest, so each range of brightness is measured on its own.
    std::vector<double> levels;
    for (const at::Tensor& tone : power.select(2, 0).select(1, 0).argsort().chunk(tones)) {
        double variance = 0;
        for (const std::size_t half : {0U, 1U}) {
            const at::Tensor choosing = halves.at(half).index_select(0, tone);
            const at::Tensor loudness = choosing.div(choosing.quantile(0.2, 0).clamp_min(1e-12)).sum({1, 2});
            const at::Tensor measured =
                halves.at(1 - half).index_select(0, tone.take(quietest(loudness, 12, 20))).mean(0);
            variance += measured.mv(bands.mean(1)).mean().item<double>() / 2;
        }
        levels.push_back(greyLevels * std::sqrt(variance));
    }
    std::ranges::sort(levels);
    return levels[levels.size() / 2];
}

PhotonFit estimatePhotonNoise(const Image& image)
{
    constexpr double leastGain = 1e-7;
    std::vector<Tone> tones = noiseByBrightness(image);
    const auto [slope, intercept] = slopeAndIntercept(tones);
    const double gain = std::max(slope, leastGain);
    PhotonFit fit{{gain, std::sqrt(std::max(intercept, 0.0)), std::max(-intercept / gain, 0.0)}};

    // Gaussian noise that is cut off at black grows with the brightness too, but only near there.
    std::erase_if(tones, [](const Tone& tone) { return tone.mean < 1.2 * std::sqrt(tone.variance); });
    const auto fits = [&, slope = slope, intercept = intercept](const Tone& tone) {
        return std::abs((slope * tone.mean) + intercept - tone.variance) < 0.15 * tone.variance;
    };
    const auto misfits = std::erase_if(tones, std::not_fn(fits));
    fit.convincing = tones.size() >= 4 + (3 * misfits) && tones.back().variance > 1.6 * tones.front().variance;
    return fit;
}

} // namespace priorscope
