#pragma once

// What a flow model is given. A flow is a two-channel float matrix, in pixels from the first frame to the second.

#include "engine/base/image.h"

#include <opencv2/core.hpp>

#include <stop_token>

namespace priorscope {

/// RGB, within 0..1.
struct Frames {
    cv::Mat first;
    cv::Mat second;

    /// Frames in other units, or that use little of their range, are stretched alike.
    static Frames of(const Image& first, const Image& second);
};

/// OpenCV's Dense Inverse Search, at its medium preset.
cv::Mat searchFlow(const Frames& frames);

/// Each pixel's own x and y.
cv::Mat positions(const cv::Size& size);

/// Each pixel taken from where the flow leads in `source`.
cv::Mat warped(const cv::Mat& source, const cv::Mat& flow);

/// An 8-bit mask.
cv::Mat knownVectors(const cv::Mat& flow);

/// At each pixel. 0 where the truth is unknown.
cv::Mat endPointErrors(const cv::Mat& flow, const cv::Mat& truth);

/// The planes of layoutOf(Use::Flow).
Image flowEvidence(const Frames& frames, const cv::Mat& initial, const std::stop_token& stop = {});

} // namespace priorscope
