#pragma once

#include "engine/base/image.h"

#include <opencv2/imgproc.hpp>

namespace priorscope {

/// One channel, sharing the image's storage. Never write to it.
inline cv::Mat planeView(const Image& image, int channel)
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): OpenCV has no read-only matrices
    return {image.height(), image.width(), CV_32F, const_cast<float*>(image.plane(channel).data())};
}

/// All channels, interleaved, as a copy.
inline cv::Mat toMat(const Image& image)
{
    std::vector<cv::Mat> planes(static_cast<std::size_t>(image.channels()));
    for (int channel = 0; cv::Mat& plane : planes)
        plane = planeView(image, channel++);
    cv::Mat merged;
    cv::merge(planes, merged);
    return merged;
}

/// An image whose planes `fill(channel, plane)` writes in place.
Image buildImage(const Shape& shape, const auto& fill)
{
    std::vector<float> values(shape.values());
    for (int channel = 0; channel < shape.channels; ++channel) {
        cv::Mat plane(shape.height, shape.width, CV_32F, &values[static_cast<std::size_t>(channel) * shape.pixels()]);
        fill(channel, plane);
    }
    return {shape, std::move(values)};
}

/// The channels of float matrices of one size, one after another.
inline Image stacked(const std::vector<cv::Mat>& parts)
{
    std::vector<std::pair<const cv::Mat*, int>> sources;
    for (const cv::Mat& part : parts) {
        for (int channel = 0; channel < part.channels(); ++channel)
            sources.emplace_back(&part, channel);
    }
    return buildImage({static_cast<int>(sources.size()), parts.front().rows, parts.front().cols},
                      [&](int channel, cv::Mat& plane) {
                          const auto [part, within] = sources[static_cast<std::size_t>(channel)];
                          cv::extractChannel(*part, plane, within);
                      });
}

inline cv::Mat blurred(const cv::Mat& values, double sigma)
{
    cv::Mat result;
    cv::GaussianBlur(values, result, {}, sigma);
    return result;
}

inline cv::Mat clamped(const cv::Mat& values, double low, double high)
{
    return cv::min(cv::max(values, low), high);
}

/// The sum over the channels.
inline cv::Mat summed(const cv::Mat& values)
{
    cv::Mat sum;
    cv::transform(values, sum, cv::Mat::ones(1, values.channels(), CV_32F));
    return sum;
}

/// 1 where an 8-bit mask is set, and 0 elsewhere.
inline cv::Mat asWeights(const cv::Mat& mask)
{
    cv::Mat weights;
    mask.convertTo(weights, CV_32F, 1 / greyLevels);
    return weights;
}

} // namespace priorscope
