#include "engine/fields/field_rendering.h"

#include "engine/fields/flow_evidence.h"
#include "engine/pictures/opencv_view.h"

#include <numbers>

namespace priorscope {
namespace {

/// Baker et al. (2011) give more of the wheel to the hues that people tell apart best.
cv::Vec3f hueAt(float turn)
{
    static const std::array<cv::Vec3f, 7> corners{
        {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}};
    constexpr std::array<float, 6> lengths{15, 6, 4, 11, 13, 6};
    float position = turn * 54;
    std::size_t arc = 0;
    while (arc + 1 < lengths.size() && position > lengths.at(arc))
        position -= lengths.at(arc++);
    return corners.at(arc) + ((corners.at(arc + 1) - corners.at(arc)) * (position / lengths.at(arc)));
}

} // namespace

ValueRange depthRange(const Image& depth)
{
    std::vector<float> readings;
    std::ranges::copy_if(depth.values(), std::back_inserter(readings), [](float value) { return value != 0; });
    const auto count = static_cast<int>(readings.size());
    return count == 0 ? ValueRange() : robustRange({{1, 1, count}, std::move(readings)});
}

Image shadedRelief(const Image& depth, ValueRange range)
{
    const cv::Mat values = planeView(depth, 0);
    const double gain = depth.width() / (range.high - range.low) / 8; // Sobel's filter gives eight times the slope
    cv::Mat dx;
    cv::Mat dy;
    cv::Sobel(values, dx, -1, 1, 0, 3, gain);
    cv::Sobel(values, dy, -1, 0, 1, 3, gain);
    cv::Mat length;
    cv::sqrt(dx.mul(dx) + dy.mul(dy) + 4, length);
    cv::Mat light = 0.3 + ((0.8 - (0.3 * (dx + dy))) / length);
    return stacked({clamped(light, 0, 1).setTo(0, values == 0)});
}

double flowReach(const Image& flow)
{
    const cv::Mat vectors = toMat(flow);
    const Image lengths = stacked({endPointErrors(cv::Mat::zeros(vectors.size(), vectors.type()), vectors)});
    return std::max(robustRange(lengths).high, 0.1);
}

Image colourWheel(const Image& flow, double reach)
{
    const cv::Mat2f vectors = toMat(flow);
    const cv::Mat1b known = knownVectors(vectors);
    cv::Mat3f colours(vectors.size());
    colours.forEach([&](cv::Vec3f& colour, const int* at) {
        colour = cv::Vec3f::all(0);
        if (known(at) == 0)
            return;
        const cv::Vec2f& vector = vectors(at);
        const auto length = static_cast<float>(cv::norm(vector) / reach);
        const cv::Vec3f hue = hueAt((1 + (std::atan2(-vector[1], -vector[0]) / std::numbers::pi_v<float>)) / 2);
        const cv::Vec3f white = cv::Vec3f::all(1);
        colour = white + ((hue - white) * std::min(length, 1.0F));
    });
    return stacked({colours});
}

Image wheelLegend(int side)
{
    return colourWheel(stacked({positions({side, side}) - cv::Scalar::all((side - 1) / 2.0)}), side / 2.0);
}

Image flowArrows(const Image& flow, const Image& frame, double reach)
{
    constexpr int subpixelBits = 4;
    const int pitch = std::max(std::max(flow.width(), flow.height()) / 28, 4);
    cv::Mat canvas;
    Frames::of(frame, frame).first.convertTo(canvas, CV_8U, 0.55 * greyLevels);
    const cv::Mat2f vectors = toMat(flow);
    const cv::Mat1b known = knownVectors(vectors);
    for (int y = pitch / 2; y < flow.height(); y += pitch) {
        for (int x = pitch / 2; x < flow.width(); x += pitch) {
            const cv::Point2d from(x, y);
            const cv::Point2d along =
                cv::Point2d(cv::Vec2d(vectors(y, x))) * pitch / std::max(reach, cv::norm(vectors(y, x)) / 2);
            if (known(y, x) != 0)
                cv::arrowedLine(canvas, from * (1 << subpixelBits), (from + along) * (1 << subpixelBits),
                                {255, 235, 120}, 1 + (pitch / 40), cv::LINE_AA, subpixelBits, 0.3);
        }
    }
    canvas.convertTo(canvas, CV_32F, 1 / greyLevels);
    return stacked({canvas});
}

Image warpedFrame(const Image& second, const Image& flow)
{
    cv::Mat vectors = toMat(flow);
    return stacked({warped(Frames::of(second, second).first, vectors.setTo(0, ~knownVectors(vectors)))});
}

Image fieldErrors(const Image& field, const Image& truth)
{
    if (field.channels() == 2)
        return stacked({endPointErrors(toMat(field), toMat(truth))});
    const cv::Mat depth = planeView(field, 0);
    return stacked({cv::Mat(cv::abs(depth - planeView(truth, 0))).setTo(0, (depth == 0) | (planeView(truth, 0) == 0))});
}

} // namespace priorscope
