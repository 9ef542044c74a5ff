#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace priorscope {

/// Noise levels are quoted on the 0..255 scale; intensities are 0..1.
inline constexpr double greyLevels = 255.0;

struct Shape {
    int channels = 0;
    int height = 0;
    int width = 0;

    [[nodiscard]] std::size_t pixels() const
    {
        return static_cast<std::size_t>(height) * static_cast<std::size_t>(width);
    }
    [[nodiscard]] std::size_t values() const { return pixels() * static_cast<std::size_t>(channels); }
    [[nodiscard]] bool sameSize(const Shape& other) const { return height == other.height && width == other.width; }
    bool operator==(const Shape&) const = default;
};

/// The values that stand for black and white, or for the two ends of a colour scale.
struct ValueRange {
    double low = 0;
    double high = 1;

    [[nodiscard]] double span() const { return high - low; }
    bool operator==(const ValueRange&) const = default;
};

/// "481 x 321", width first.
std::string sizeText(const Shape& shape);
/// "grey", "colour" or "5-channel".
std::string channelsText(int channels);

/// Planar float32 pixels. An image never changes, so copies share their storage and can cross threads.
class Image {
public:
    Image() = default;
    Image(Shape shape, std::vector<float> values);
    /// An image on storage that something else owns.
    static Image sharing(Shape shape, std::shared_ptr<const float> values);

    [[nodiscard]] bool empty() const { return m_values == nullptr; }
    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] int channels() const { return m_shape.channels; }
    [[nodiscard]] int height() const { return m_shape.height; }
    [[nodiscard]] int width() const { return m_shape.width; }
    [[nodiscard]] std::span<const float> values() const { return {m_values.get(), m_shape.values()}; }
    [[nodiscard]] std::span<const float> plane(int channel) const
    {
        return values().subspan(static_cast<std::size_t>(channel) * m_shape.pixels(), m_shape.pixels());
    }
    [[nodiscard]] float at(int channel, int y, int x) const
    {
        return plane(
            channel)[(static_cast<std::size_t>(y) * static_cast<std::size_t>(width())) + static_cast<std::size_t>(x)];
    }
    /// Whether the two are copies of one image, which is quicker to tell than whether their values are equal.
    [[nodiscard]] bool isSame(const Image& other) const
    {
        return m_values == other.m_values && m_shape == other.m_shape;
    }
    /// A run of channels that shares this image's storage.
    [[nodiscard]] Image channelRange(int first, int count) const;

private:
    Shape m_shape;
    std::shared_ptr<const float> m_values;
};

/// Rec. 601 luma of a colour image, three equal channels of a grey one, or the image itself.
Image withChannels(const Image& image, int channels);

/// The middle of an image, at most `height` x `width`.
Image centralCrop(const Image& image, int height, int width);

/// Images of one shape in a grid, row by row, with gaps of the value `between`.
Image mosaic(const std::vector<Image>& tiles, int columns, int gap = 4, float between = 0);

/// Throws an Error that gives the first NaN or infinite pixel of `what`.
void requireFinite(const Image& image, const std::string& what);

} // namespace priorscope
