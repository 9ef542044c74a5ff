#include "engine/base/image.h"

#include "engine/base/area.h"
#include "engine/base/error.h"

#include <algorithm>
#include <cmath>

namespace priorscope {

std::string sizeText(const Shape& shape)
{
    return fmt::format("{} x {}", shape.width, shape.height);
}

std::string channelsText(int channels)
{
    if (channels == 1)
        return "grey";
    return channels == 3 ? "colour" : fmt::format("{}-channel", channels);
}

Image::Image(Shape shape, std::vector<float> values) : m_shape(shape)
{
    if (values.size() != shape.values())
        throw std::invalid_argument("The number of values does not match the image's shape.");
    const auto owner = std::make_shared<std::vector<float>>(std::move(values));
    m_values = {owner, owner->data()};
}

Image Image::sharing(Shape shape, std::shared_ptr<const float> values)
{
    Image image;
    image.m_shape = shape;
    image.m_values = std::move(values);
    return image;
}

Image Image::channelRange(int first, int count) const
{
    return sharing({count, height(), width()}, {m_values, plane(first).data()});
}

Image withChannels(const Image& image, int channels)
{
    if (image.channels() == channels)
        return image;
    const Shape shape{channels, image.height(), image.width()};
    std::vector<float> values;
    values.reserve(shape.values());
    if (image.channels() == 3 && channels == 1) {
        for (std::size_t i = 0; i < shape.pixels(); ++i)
            values.push_back((0.299F * image.plane(0)[i]) + (0.587F * image.plane(1)[i])
                             + (0.114F * image.plane(2)[i]));
    } else if (image.channels() == 1) {
        for (int channel = 0; channel < channels; ++channel)
            values.insert(values.end(), image.values().begin(), image.values().end());
    } else {
        throw Error("A {} picture cannot be turned into a {} one.", channelsText(image.channels()),
                    channelsText(channels));
    }
    return {shape, std::move(values)};
}

Image centralCrop(const Image& image, int height, int width)
{
    height = std::min(height, image.height());
    width = std::min(width, image.width());
    return crop(image, {(image.height() - height) / 2, (image.width() - width) / 2, height, width});
}

Image mosaic(const std::vector<Image>& tiles, int columns, int gap, float between)
{
    const Shape tile = tiles.front().shape();
    const int rows = (static_cast<int>(tiles.size()) + columns - 1) / columns;
    const Shape shape{tile.channels, ((tile.height + gap) * rows) - gap, ((tile.width + gap) * columns) - gap};
    std::vector<float> values(shape.values(), between);
    for (int index = 0; const Image& image : tiles) {
        const std::ptrdiff_t top = index / columns * (tile.height + gap);
        const std::ptrdiff_t left = index++ % columns * (tile.width + gap);
        for (int channel = 0; channel < tile.channels; ++channel) {
            for (int y = 0; y < tile.height; ++y)
                std::copy_n(image.plane(channel).begin() + (y * tile.width), tile.width,
                            values.begin() + ((((channel * shape.height) + top + y) * shape.width) + left));
        }
    }
    return {shape, std::move(values)};
}

void requireFinite(const Image& image, const std::string& what)
{
    const auto values = image.values();
    const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
    if (bad == values.end())
        return;
    const auto pixel = static_cast<std::size_t>(bad - values.begin()) % image.shape().pixels();
    const auto width = static_cast<std::size_t>(image.width());
    throw Error("{} has {} pixel at column {}, row {}. Replace such values with numbers first.", what,
                std::isnan(*bad) ? "a NaN" : "an infinite", pixel % width, pixel / width);
}

} // namespace priorscope
