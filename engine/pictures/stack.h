#pragma once

#include "engine/pictures/picture_file.h"
#include <map>

namespace priorscope {

/// All of a file, as the planes that are restored one by one: each page, or each independent channel of each.
class Stack {
public:
    explicit Stack(std::vector<Picture> pages);

    [[nodiscard]] const std::vector<Picture>& pages() const { return m_pages; }
    [[nodiscard]] int size() const { return static_cast<int>(m_planes.size()); }

    /// Grey or colour. In a stack it has the range of its channel.
    [[nodiscard]] Picture plane(int index) const;
    /// "Page 3, channel 2", or nothing if it is the only one.
    [[nodiscard]] std::string titleOf(int index) const;
    /// A mask with a value for each independent channel gives the plane its own.
    [[nodiscard]] Image maskFor(int index, const Image& mask) const;

    /// The pages, with these in place of all the planes.
    [[nodiscard]] std::vector<Picture> pagesWith(const std::vector<Picture>& planes) const;

private:
    struct Plane {
        std::size_t page;
        std::optional<int> sample; ///< Of a page with independent channels.
        int channel;
    };

    [[nodiscard]] Image pixelsOf(const Plane& plane) const;

    std::vector<Picture> m_pages;
    std::vector<Plane> m_planes;
    std::map<int, ValueRange> m_ranges; ///< By channel.
};

} // namespace priorscope
