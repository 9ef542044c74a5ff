#include "engine/pictures/stack.h"

#include "engine/base/error.h"
#include "engine/pictures/origin.h"
#include "engine/pictures/stack_description.h"
#include "engine/restore/units.h"

namespace priorscope {

Stack::Stack(std::vector<Picture> pages) : m_pages(std::move(pages))
{
    const auto& origin = m_pages.front().origin;
    const StackOrder order = StackOrder::of(origin && origin->tiff ? origin->tiff->description() : "");
    for (std::size_t page = 0; page < m_pages.size(); ++page) {
        const int channel = order.channelOf(static_cast<int>(page));
        const int samples = m_pages[page].pixels.channels();
        if (!m_pages[page].hasIndependentChannels())
            m_planes.push_back({page, {}, channel});
        for (int sample = 0; m_pages[page].hasIndependentChannels() && sample < samples; ++sample)
            m_planes.push_back({page, sample, (channel * samples) + sample});
    }
    if (size() == 1)
        return;

    std::map<int, std::vector<Image>> channels;
    for (const Plane& plane : m_planes)
        channels[plane.channel].push_back(pixelsOf(plane));
    for (const auto& [channel, planes] : channels)
        m_ranges[channel] = naturalRange(planes);
}

Image Stack::pixelsOf(const Plane& plane) const
{
    const Image& pixels = m_pages[plane.page].pixels;
    return plane.sample ? pixels.channelRange(*plane.sample, 1) : pixels;
}

Picture Stack::plane(int index) const
{
    const Plane& wanted = m_planes.at(static_cast<std::size_t>(index));
    Picture picture = m_pages[wanted.page];
    picture.pixels = pixelsOf(wanted);
    if (size() > 1)
        picture.range = m_ranges.at(wanted.channel);
    return picture;
}

std::string Stack::titleOf(int index) const
{
    const Plane& wanted = m_planes.at(static_cast<std::size_t>(index));
    if (m_pages.size() == 1)
        return size() == 1 ? "" : fmt::format("Channel {}", wanted.channel + 1);
    return fmt::format("Page {}{}", wanted.page + 1,
                       m_ranges.size() > 1 ? fmt::format(", channel {}", wanted.channel + 1) : "");
}

Image Stack::maskFor(int index, const Image& mask) const
{
    const Plane& wanted = m_planes.at(static_cast<std::size_t>(index));
    return wanted.sample && mask.channels() == m_pages[wanted.page].pixels.channels()
               ? mask.channelRange(*wanted.sample, 1)
               : mask;
}

std::vector<Picture> Stack::pagesWith(const std::vector<Picture>& planes) const
{
    std::vector<Picture> pages;
    for (auto next = planes.begin(); const Picture& page : m_pages) {
        pages.push_back(*next);
        const int count = page.hasIndependentChannels() ? page.pixels.channels() : 1;
        if (count > 1) {
            std::vector<float> values;
            for (const Picture& plane : std::span(next, next + count))
                values.insert(values.end(), plane.pixels.values().begin(), plane.pixels.values().end());
            pages.back().pixels = {{count * next->pixels.channels(), next->pixels.height(), next->pixels.width()},
                                   std::move(values)};
        }
        next += count;
    }
    return pages;
}

} // namespace priorscope
