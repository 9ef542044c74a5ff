#pragma once

#include <opencv2/core.hpp>

namespace priorscope {

/// Fills the holes from coarse to fine, smoothly within a surface and with a step between two. Readings within
/// `tolerance` are one surface. The RGB `guide` only votes on which surface a pixel joins, so its texture cannot
/// enter the depth. There must be a reading.
cv::Mat fillDepth(const cv::Mat& depth, const cv::Mat& known, const cv::Mat& guide, float tolerance);

} // namespace priorscope
