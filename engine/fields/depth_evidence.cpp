#include "engine/fields/depth_evidence.h"

#include "engine/fields/depth_fill.h"
#include "engine/pictures/opencv_view.h"

#include <algorithm>
#include <numeric>

namespace priorscope {
namespace {

/// Calls `visit(row, column)` on up to about 60,000 pixels, spread evenly.
void sample(const cv::Size& size, const auto& visit)
{
    const int stride = static_cast<int>(std::sqrt(size.area() / 60'000.0)) | 1;
    for (int row = 0; row < size.height; row += stride) {
        for (int column = 0; column < size.width; column += stride)
            visit(row, column);
    }
}

double quantile(const cv::Mat& values, const cv::Mat& known, double share)
{
    std::vector<float> readings;
    sample(values.size(), [&](int row, int column) {
        if (known.at<uchar>(row, column) != 0)
            readings.push_back(values.at<float>(row, column));
    });
    if (readings.empty())
        return cv::mean(values, known)[0];
    const auto chosen =
        readings.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(readings.size() - 1));
    std::ranges::nth_element(readings, chosen);
    return *chosen;
}

} // namespace

double estimateDepthNoise(const cv::Mat& depth, const cv::Mat& known)
{
    // Second differences are blind to slopes. A sensor's neighbouring readings share noise, so they skip one.
    constexpr int lag = 2;
    constexpr double keptShare = 0.85;     // the rest may be edges
    constexpr double gaussianMean = 1.484; // of that share of |a - 2 b + c|, for noise of 1
    const cv::Rect whole({}, depth.size());
    std::vector<float> bends;
    sample(depth.size(), [&](int row, int column) {
        const cv::Point here(column, row);
        for (const cv::Point step : {cv::Point(lag, 0), cv::Point(0, lag)}) {
            const std::array line{here - step, here, here + step};
            if (std::ranges::all_of(line, [&](cv::Point at) { return whole.contains(at) && known.at<uchar>(at) != 0; }))
                bends.push_back(
                    std::abs(depth.at<float>(line[0]) - (2 * depth.at<float>(here)) + depth.at<float>(line[2])));
        }
    });
    const auto kept = static_cast<std::ptrdiff_t>(keptShare * static_cast<double>(bends.size()));
    if (kept == 0)
        return 0;
    std::ranges::nth_element(bends, bends.begin() + kept);
    return std::accumulate(bends.begin(), bends.begin() + kept, 0.0) / static_cast<double>(kept) / gaussianMean;
}

DepthScale DepthScale::of(const cv::Mat& depth, const cv::Mat& known, std::optional<double> sigma, double trust)
{
    DepthScale scale;
    cv::minMaxLoc(depth, &scale.lowest, &scale.highest, nullptr, nullptr, known);
    scale.middle = quantile(depth, known, 0.5);
    if (!sigma && scale.lowest > 0) {
        // Halves by their surroundings, since a pixel's own noise would decide its half.
        const cv::Mat around = blurred(depth, 2) / blurred(asWeights(known), 2);
        const auto imbalance = [&](const cv::Mat& values) {
            return std::abs(std::log(estimateDepthNoise(values, known & (around > scale.middle))
                                     / estimateDepthNoise(values, known & (around <= scale.middle))));
        };
        scale.inverse = imbalance(1 / depth) + 0.05 < imbalance(depth);
    }
    const double least = 1e-5 * std::max(-scale.lowest, scale.highest); // what float32 can tell apart
    scale.sigma = sigma ? *sigma : estimateDepthNoise(scale.inNoiseUnits(depth), known);
    scale.unit = std::max(scale.sigma / std::sqrt(trust), least);
    return scale;
}

cv::Mat DepthScale::inNoiseUnits(const cv::Mat& depth) const
{
    const cv::Mat centred = inverse ? cv::Mat(middle - (middle * middle / depth)) : cv::Mat(depth - middle);
    return cv::Mat(centred / unit).setTo(0, depth == 0);
}

cv::Mat DepthScale::inOwnUnits(const cv::Mat& values) const
{
    const cv::Mat depth = inverse
                              ? cv::Mat(middle * middle / cv::max(middle - (values * unit), middle * middle / highest))
                              : cv::Mat((values * unit) + middle);
    return clamped(depth, lowest, highest);
}

Image depthEvidence(const cv::Mat& depth, const cv::Mat& known, const cv::Mat& guide)
{
    constexpr double guideGain = 6;
    // Readings that differ by less are taken for one surface.
    const double tolerance = std::max(4.0, 0.06 * (quantile(depth, known, 0.98) - quantile(depth, known, 0.02)));
    const cv::Mat colours = guide.empty() ? cv::Mat(cv::Mat::zeros(depth.size(), CV_32FC3)) : guide;
    return stacked({fillDepth(depth, known, colours, static_cast<float>(tolerance)), 1 - asWeights(known),
                    clamped((colours - blurred(colours, 3)) * guideGain, -guideGain, guideGain)});
}

} // namespace priorscope
