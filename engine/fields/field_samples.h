#pragma once

// Generated examples, which no model was trained on.

#include "engine/fields/refine.h"

namespace priorscope {

struct DepthSample {
    DepthRequest request; ///< In millimetres.
    Image truth;
};

DepthSample depthSample(int height = 360, int width = 480);

struct FlowSample {
    FlowRequest request;
    Image truth;
};

FlowSample flowSample(int height = 360, int width = 480);

} // namespace priorscope
