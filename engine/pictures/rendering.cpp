#include "engine/pictures/rendering.h"

#include "engine/pictures/file_format.h"
#include "engine/pictures/opencv_view.h"
#include "engine/pictures/picture_file.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace priorscope {
namespace {

cv::Mat toBytes(const Image& image, int channel, ValueRange range)
{
    const double gain = greyLevels / (range.high - range.low);
    cv::Mat bytes;
    planeView(image, channel).convertTo(bytes, CV_8U, gain, -range.low * gain);
    return bytes;
}

Bitmap toBitmap(const cv::Mat& pixels)
{
    return {pixels.cols, pixels.rows, pixels.channels(), {pixels.datastart, pixels.dataend}};
}

} // namespace

Image toImage(const Bitmap& bitmap)
{
    const cv::Mat pixels = cv::Mat(bitmap.bytes).reshape(bitmap.channels, bitmap.height);
    return buildImage({bitmap.channels, bitmap.height, bitmap.width}, [&](int channel, cv::Mat& plane) {
        cv::Mat bytes;
        cv::extractChannel(pixels, bytes, channel);
        bytes.convertTo(plane, CV_32F, 1 / greyLevels);
    });
}

Bitmap renderPicture(const Image& image, ValueRange range)
{
    if (image.channels() != 3)
        return toBitmap(toBytes(image, 0, range));
    cv::Mat merged;
    cv::merge(std::vector{toBytes(image, 0, range), toBytes(image, 1, range), toBytes(image, 2, range)}, merged);
    return toBitmap(merged);
}

Bitmap withMarks(const Bitmap& bitmap, const Image& mask)
{
    cv::Mat pixels = cv::Mat(bitmap.bytes, true).reshape(bitmap.channels, bitmap.height);
    if (bitmap.channels == 1)
        cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2RGB);
    cv::add(pixels * 0.35, cv::Scalar(166, 20, 130), pixels, planeView(mask, 0) > 0);
    return toBitmap(pixels);
}

Bitmap renderFalseColour(const Image& image, ValueRange range)
{
    cv::Mat coloured;
    cv::applyColorMap(toBytes(image, 0, range), coloured, cv::COLORMAP_INFERNO);
    cv::cvtColor(coloured, coloured, cv::COLOR_BGR2RGB);
    return toBitmap(coloured);
}

ValueRange robustRange(const Image& image)
{
    constexpr std::size_t mostSamples = 20'000;
    const std::span<const float> values = image.values();
    std::vector<float> samples;
    for (std::size_t i = 0; i < values.size(); i += (values.size() / mostSamples) | 1U)
        samples.push_back(values[i]);
    std::ranges::sort(samples);
    const std::size_t tail = samples.size() / 100;
    const double low = samples[tail];
    const double high = samples[samples.size() - 1 - tail];
    return {low, high > low ? high : low + 1};
}

ValueRange signedRange(const Image& image)
{
    const ValueRange range = robustRange(image);
    const double reach = std::max(-range.low, range.high);
    return reach > 0 ? ValueRange{-reach, reach} : ValueRange{-1, 1};
}

Image magnitude(const Image& image)
{
    return errorMap(image, {image.shape(), std::vector<float>(image.values().size())});
}

Image magnified(const Image& image, int factor)
{
    const Shape shape{image.channels(), ((image.height() - 1) * factor) + 1, ((image.width() - 1) * factor) + 1};
    return buildImage(shape, [&](int channel, cv::Mat& plane) {
        cv::warpAffine(planeView(image, channel), plane, cv::Matx23d(factor, 0, 0, 0, factor, 0), plane.size(),
                       cv::INTER_CUBIC, cv::BORDER_REPLICATE);
    });
}

Image resized(const Image& image, int height, int width)
{
    return buildImage({image.channels(), height, width},
                      [&](int channel, cv::Mat& plane) { cv::resize(planeView(image, channel), plane, plane.size()); });
}

Image blurred(const Image& image, double sigma)
{
    return buildImage(image.shape(), [&](int channel, cv::Mat& plane) {
        cv::GaussianBlur(planeView(image, channel), plane, {}, sigma);
    });
}

Image errorMap(const Image& a, const Image& b)
{
    return buildImage({1, a.height(), a.width()}, [&](int /*channel*/, cv::Mat& error) {
        for (int channel = 0; channel < a.channels(); ++channel)
            cv::accumulateSquare(planeView(a, channel) - planeView(b, channel), error);
        cv::sqrt(error / a.channels(), error);
    });
}

StagedFile stageValues(const Path& path, const Image& values, const Bitmap& rendering)
{
    const Picture exact{values, {}, SampleDepth::Float};
    return stagePicture(path, FileFormat::of(path).deepest == SampleDepth::Float ? exact : Picture{toImage(rendering)});
}

Image sideBySide(const Image& left, const Image& right)
{
    constexpr int gap = 8;
    const cv::Mat white = cv::Mat::ones(left.height(), gap, CV_32F);
    return buildImage({left.channels(), left.height(), left.width() + gap + right.width()},
                      [&](int channel, cv::Mat& plane) {
                          cv::hconcat(std::vector{planeView(left, channel), white, planeView(right, channel)}, plane);
                      });
}

} // namespace priorscope
