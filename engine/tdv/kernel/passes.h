#pragma once

// The fused kernel's passes over one region of one map. Each is compiled for every instruction set.

#include "engine/tdv/kernel/layout.h"

#include <string>
#include <variant>
#include <vector>

namespace priorscope::kernel {

/// Backwards, a layer applies the adjoints of its filters in the opposite order.
enum class Direction : std::uint8_t { Forward, Backward };

/// phi' of a micro block, kept for the backward pass. It lies in [-1/2, 1/2], so 16-bit fixed point holds
/// it to 8e-6. Nothing is kept when only the energy is wanted.
using Slopes = std::variant<std::monostate, Map<float>, Map<std::int16_t>>;

/// output = K1 * picture
struct EmbedPass {
    Planes picture;
    Filter filter;
    FeatureMap output;
};

/// picture = the adjoint of K1, applied to input
struct ProjectPass {
    FeatureMap input;
    Filter filter;
    Planes picture;
};

/// second * f(first * input). Forwards f is phi; backwards it multiplies by the slopes.
struct Branch {
    Direction direction;
    Filter first;
    Filter second;
    Slopes slopes;
};

/// output = input + branch(input)
struct MicroPass {
    Branch branch;
    FeatureMap input;
    FeatureMap output;
};

/// coarse += filter * blur(fine) at stride 2. The region is in the coarse map.
struct DownPass {
    FeatureMap fine;
    Filter filter;
    FeatureMap coarse;
    bool coarseIsZero; ///< Its memory is then overwritten and not read.
};

/// fine += the adjoint of a DownPass, applied to coarse. The region is in the fine map.
struct UpPass {
    FeatureMap coarse;
    Filter filter;
    FeatureMap fine;
};

/// The last micro block and KN. Forwards, response = KN * features + branch(features), where KN is folded into the
/// branch's second filter, which leaves that one output. Backwards it is the adjoint, from response to features.
struct HeadPass {
    Branch branch;
    FeatureMap features;
    const float* weights; ///< KN, padded to whole groups.
    Planes response;
};

using Pass = std::variant<EmbedPass, ProjectPass, MicroPass, DownPass, UpPass, HeadPass>;

/// `region` may be maxStripWidth wide in the finer map. `scratch` holds Scratch::floatsFor(groups).
void runPass(const Pass& pass, const Region& region, Scratch scratch);

/// The instruction sets that this build and this CPU share, best first.
std::vector<std::string> instructionSets();

/// Holds the kernel to one of instructionSets(), or with an empty name to the best. For tests and benchmarks.
void holdToInstructionSet(const std::string& name);

} // namespace priorscope::kernel
