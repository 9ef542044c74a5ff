#pragma once

// Generated scenes: layers of textured shapes, whose depth or motion is known exactly.

#include "engine/fields/flow_evidence.h"

namespace priorscope {

class Dice {
public:
    explicit Dice(std::uint64_t seed);

    double between(double low, double high) { return m_random.uniform(low, high); }
    /// Evenly on a logarithmic scale.
    double scale(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
    int below(int count) { return m_random.uniform(0, count); }
    bool chance(double probability) { return between(0, 1) < probability; }
    double normal() { return m_random.gaussian(1); }

    cv::Mat noise(const cv::Size& size, int channels = 1);
    /// Unit noise that changes over about `grain` pixels.
    cv::Mat waves(const cv::Size& size, double grain, int channels = 1);

private:
    cv::RNG m_random;
};

struct DepthScene {
    cv::Mat depth; ///< From about 0 to `range`.
    cv::Mat guide;
};

DepthScene makeDepthScene(const cv::Size& size, double range, int shapes, Dice& dice);

struct FlowScene {
    Frames frames;
    cv::Mat flow;
};

/// Layers move by about `speed` pixels.
FlowScene makeFlowScene(const cv::Size& size, double speed, int shapes, Dice& dice);

} // namespace priorscope
