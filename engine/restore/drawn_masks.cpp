#include "engine/restore/drawn_masks.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

namespace priorscope {
namespace {

class MaskCanvas {
public:
    MaskCanvas(int height, int width, double share, std::uint64_t seed)
        : m_shape{1, height, width}, m_values(m_shape.pixels()),
          m_wanted(std::floor(share * static_cast<double>(m_shape.pixels()))), m_random(seed)
    {
    }

    [[nodiscard]] bool isFull() const { return m_wanted <= 0; }
    [[nodiscard]] Image mask() const { return {m_shape, m_values}; }

    /// From the generator's own bits, which every standard library agrees on.
    double between(double low, double high)
    {
        return std::lerp(low, high, std::ldexp(static_cast<double>(m_random()), -64));
    }

    void stamp(double x, double y, double radius)
    {
        const auto first = [&](double centre) { return std::max(static_cast<int>(centre - radius), 0); };
        for (int row = first(y); row < m_shape.height && row <= y + radius; ++row) {
            for (int column = first(x); column < m_shape.width && column <= x + radius; ++column) {
                float& value = m_values[static_cast<std::size_t>((std::int64_t{row} * m_shape.width) + column)];
                if (!isFull() && std::hypot(column + 0.5 - x, row + 0.5 - y) <= radius)
                    m_wanted -= 1 - std::exchange(value, 1.0F);
            }
        }
    }

private:
    Shape m_shape;
    std::vector<float> m_values;
    double m_wanted;
    std::mt19937_64 m_random;
};

} // namespace

Image holesMask(int height, int width, double share, std::uint64_t seed)
{
    MaskCanvas canvas(height, width, share, seed);
    while (!canvas.isFull()) {
        const double x = canvas.between(0, width);
        const double y = canvas.between(0, height);
        canvas.stamp(x, y, canvas.between(2, 8));
    }
    return canvas.mask();
}

Image scratchesMask(int height, int width, double share, std::uint64_t seed)
{
    MaskCanvas canvas(height, width, share, seed);
    while (!canvas.isFull()) {
        double x = canvas.between(0, width);
        double y = canvas.between(0, height);
        const double heading = canvas.between(0, 2 * std::numbers::pi);
        const double bend = canvas.between(-0.004, 0.004);
        const double radius = canvas.between(0.6, 1.5);
        for (auto halfPixels = static_cast<int>(canvas.between(40, 400)); halfPixels > 0; --halfPixels) {
            canvas.stamp(x, y, radius);
            x += std::cos(heading + (bend * halfPixels)) / 2;
            y += std::sin(heading + (bend * halfPixels)) / 2;
        }
    }
    return canvas.mask();
}

} // namespace priorscope
