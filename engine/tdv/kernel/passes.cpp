#include "engine/tdv/kernel/passes.h"

#include "engine/base/error.h"

// The kernel keeps vectors in arrays, which SVE does not allow, and gains nothing from AVX-512's later parts.
#ifdef __aarch64__
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#elifdef __x86_64__
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#endif

// clang-format off
#define HWY_TARGET_INCLUDE "engine/tdv/kernel/passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "engine/tdv/kernel/ends-inl.h"
#include "engine/tdv/kernel/micro-inl.h"
#include "engine/tdv/kernel/resample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorscope::kernel::HWY_NAMESPACE {
namespace {

void runAny(const Pass& pass, const Region& region, Scratch scratch)
{
    std::visit([&](const auto& chosen) { run(chosen, region, scratch); }, pass);
}

} // namespace
} // namespace priorscope::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorscope::kernel {

HWY_EXPORT(runAny);

void runPass(const Pass& pass, const Region& region, Scratch scratch)
{
    HWY_DYNAMIC_DISPATCH(runAny)(pass, region, scratch);
}

std::vector<std::string> instructionSets()
{
    std::vector<std::string> names;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
        names.emplace_back(hwy::TargetName(target));
    return names;
}

void holdToInstructionSet(const std::string& name)
{
    hwy::SetSupportedTargetsForTest(0);
    if (name.empty())
        return;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        if (name == hwy::TargetName(target)) {
            hwy::SetSupportedTargetsForTest(target);
            return;
        }
    }
    throw Error("This CPU has no instruction set named {}.", name);
}

} // namespace priorscope::kernel
#endif
