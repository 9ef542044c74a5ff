#include "engine/pictures/dust.h"

#include "engine/pictures/opencv_view.h"
#include "engine/pictures/rendering.h"

namespace priorscope {
namespace {

cv::Mat disc(int diameter)
{
    return cv::getStructuringElement(cv::MORPH_ELLIPSE, {diameter, diameter});
}

/// The patches of `likely` that are in good part `certain`.
cv::Mat confirmed(const cv::Mat& likely, const cv::Mat& certain)
{
    constexpr double leastShare = 0.35;
    cv::Mat_<int> labels;
    std::vector<double> votes(static_cast<std::size_t>(cv::connectedComponents(likely, labels)));
    auto sure = certain.begin<std::uint8_t>();
    for (const int label : labels)
        votes[static_cast<std::size_t>(label)] += (*sure++ != 0 ? 1 : 0) - leastShare;
    cv::Mat_<std::uint8_t> kept(labels.size());
    std::ranges::transform(labels, kept.begin(), [&](int label) {
        return label > 0 && votes[static_cast<std::size_t>(label)] > 0 ? 255 : 0;
    });
    return kept;
}

/// Of 8-bit greys.
cv::Mat brightMarks(const cv::Mat& grey, int widest, double sensitivity)
{
    // An opening removes whatever is bright and narrow, and leaves edges and corners that a median would cut.
    cv::Mat height;
    cv::morphologyEx(grey, height, cv::MORPH_TOPHAT, disc(widest));
    cv::Mat ground;
    cv::medianBlur(grey, ground, (2 * widest) + 1);
    height = cv::min(height, cv::Mat(grey - ground));
    cv::Mat departure;
    cv::Mat texture;
    cv::absdiff(grey, ground, departure);
    cv::medianBlur(departure, texture, (4 * widest) + 1);
    cv::Mat limit;
    texture.convertTo(limit, CV_8U, 5.5 / sensitivity, 32 / sensitivity);
    // Beside a strong edge, a narrow shape is more likely a part of the scene.
    cv::Mat relief;
    cv::morphologyEx(ground, relief, cv::MORPH_GRADIENT, cv::Mat::ones(2 * widest, 2 * widest, CV_8U));
    limit += relief * (0.8 / sensitivity);
    return confirmed(height > limit * 0.5, height > limit);
}

} // namespace

Image findDust(const Image& picture, double sensitivity)
{
    // Dust has the same size on the film, so it has more pixels in a finer scan.
    const int widest = (std::clamp(std::min(picture.height(), picture.width()) / 300, 4, 15) * 2) + 1;
    const cv::Mat mean = summed(toMat(picture)) / picture.channels();
    const ValueRange range = robustRange(stacked({mean}));
    const bool ordinary = range.low > -0.5 && range.high < 1.5 && range.high > 0.25;
    const double scale = greyLevels / (ordinary ? 1 : 1.5 * (range.high - range.low));
    cv::Mat grey;
    mean.convertTo(grey, CV_8U, scale, ordinary ? 0 : (greyLevels - (scale * (range.low + range.high))) / 2);
    cv::Mat marks = brightMarks(grey, widest, sensitivity) | brightMarks(~grey, widest, sensitivity);
    cv::dilate(marks, marks, disc(3)); // their rims are soft
    return stacked({asWeights(marks)});
}

} // namespace priorscope
