#include "engine/pictures/masks.h"

#include "engine/pictures/opencv_view.h"

namespace priorscope {

Image paintedMask(const Image& mask, const Shape& shape, const std::vector<BrushStroke>& strokes)
{
    bool marks = false;
    const Image painted =
        buildImage({std::max(mask.channels(), 1), shape.height, shape.width}, [&](int channel, cv::Mat& plane) {
            if (!mask.empty())
                planeView(mask, channel).copyTo(plane);
            for (const BrushStroke& stroke : strokes) {
                std::vector<cv::Point> corners;
                corners.reserve(stroke.corners.size() + 1);
                for (const std::complex<double> corner : stroke.corners)
                    corners.emplace_back(cvFloor(corner.real()), cvFloor(corner.imag()));
                corners.push_back(corners.back()); // a click leaves a dot
                cv::polylines(plane, corners, false, stroke.erases ? 0 : 1, std::max(cvRound(stroke.diameter) - 1, 1));
            }
            marks = marks || cv::countNonZero(plane) > 0;
        });
    return marks ? painted : Image();
}

Image joinedMasks(const Image& first, const Image& second)
{
    if (first.empty() || second.empty())
        return first.empty() ? second : first;
    return buildImage({std::max(first.channels(), second.channels()), first.height(), first.width()},
                      [&](int channel, cv::Mat& plane) {
                          cv::max(planeView(first, channel % first.channels()),
                                  planeView(second, channel % second.channels()), plane);
                      });
}

} // namespace priorscope
