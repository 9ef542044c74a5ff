#include "engine/base/limits.h"

#include "engine/base/error.h"

#include <algorithm>
#include <fstream>
#include <optional>

namespace priorscope {
namespace {

/// The number after `label` in a file of the kernel's, or its first word.
std::optional<double> kernelFigure(const char* file, const std::string& label = {})
{
    std::ifstream stream(file);
    for (std::string word; !label.empty() && stream >> word && word != label;) {
    }
    double value = 0;
    return stream >> value ? std::optional(value) : std::nullopt;
}

double freeBytes()
{
    constexpr double unlimited = 1e18;
    const double machine = 1024
                           * (kernelFigure("/proc/meminfo", "MemAvailable:").value_or(unlimited)
                              + kernelFigure("/proc/meminfo", "SwapFree:").value_or(0));
    const double container = kernelFigure("/sys/fs/cgroup/memory.max").value_or(unlimited)
                             - kernelFigure("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
    return std::min(machine, container);
}

} // namespace

void requireMemory(double bytes, const std::string& purpose)
{
    if (constexpr double negligible = 1e8; bytes > negligible && bytes > freeBytes())
        throw Error("There is not enough memory for {}: it takes {:.1f} GB, and {:.1f} GB are free. Close other "
                    "programs, or use a smaller picture.",
                    purpose, bytes / 1e9, freeBytes() / 1e9);
}

void requireWithinLimit(const Shape& shape, const std::string& name, double earlierValues)
{
    const auto pixels = static_cast<double>(shape.pixels());
    if (pixels > mostPixelsInPage)
        throw Error("{} is {}, over the limit of {} megapixels. Crop it first.", name, sizeText(shape),
                    mostPixelsInPage / 1e6);
    const double values = earlierValues + (pixels * shape.channels);
    if (values > mostValuesInFile)
        throw Error("{} is over the limit of {} million values in all its pages and channels. Split it first.", name,
                    mostValuesInFile / 1e6);
    constexpr double bytesWhileDecoding = 6;
    requireMemory(values * bytesWhileDecoding, name);
}

} // namespace priorscope
