#include "engine/base/error.h"

#include <c10/util/Exception.h>

namespace priorscope {

std::string messageOf(const std::exception& error)
{
    // LibTorch's CPU allocator, OpenCV and libvips have no type of their own for it.
    const std::string_view text = error.what();
    const auto says = [&](std::string_view words) { return text.contains(words); };
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr || says("DefaultCPUAllocator")
        || says("Insufficient memory") || says("out of memory --"))
        return "There is not enough memory. Close other programs, or use a smaller picture.";
    if (dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr)
        return "The GPU has not enough memory. Close other programs that use it, or choose the device cpu.";
    if (const auto* torchError = dynamic_cast<const c10::Error*>(&error))
        return torchError->what_without_backtrace();
    return error.what();
}

} // namespace priorscope
