#pragma once

// The descriptions with which ImageJ and OME-TIFF say how a file's pages make a stack.

#include <string>

namespace priorscope {

struct StackOrder {
    int channels = 1;
    int stride = 1; ///< The pages after which the next channel comes.
    int pages = 0;  ///< As many as ImageJ says that there are, or 0.

    static StackOrder of(const std::string& description);
    [[nodiscard]] int channelOf(int page) const { return page / stride % channels; }
};

/// With the sizes of an OME description changed for pictures that have `factor` times the pixels along each side.
std::string enlargedDescription(std::string description, int factor);

} // namespace priorscope
