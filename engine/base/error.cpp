#include "engine/base/error.h"

#include <c10/util/Exception.h>

namespace priorscope {

std::string messageOf(const std::exception& error)
{
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        return "There is not enough memory. Close other programs, or use a smaller picture.";
    if (dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr)
        return "The GPU has not enough memory. Close other programs that use it, or choose the device cpu.";
    if (const auto* torchError = dynamic_cast<const c10::Error*>(&error))
        return torchError->what_without_backtrace();
    return error.what();
}

} // namespace priorscope
