#include "engine/restore/test_scene.h"
#include "engine/base/unit_random.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace priorscope {
namespace {

class Painter {
public:
    Painter(const Shape& shape, std::uint64_t seed) : m_shape(shape), m_random(seed), m_values(shape.values(), 0.5F) {}

    void addLeaf(float radius)
    {
        const float centreX = between(0, static_cast<float>(m_shape.width));
        const float centreY = between(0, static_cast<float>(m_shape.height));
        const float brightness = between(0.25F, 0.75F);
        const float ramp = between(-0.1F, 0.1F) / radius;
        const float stripes = std::max(between(-0.1F, 0.06F), 0.0F);
        const float waveX = between(-1, 1);
        const float waveY = between(-1, 1);
        std::vector<float> tint(static_cast<std::size_t>(m_shape.channels));
        std::ranges::generate(tint, [&] { return between(-0.08F, 0.08F); });

        const auto within = [](float position, int size) { return std::clamp(static_cast<int>(position), 0, size); };
        for (int y = within(centreY - radius - 1, m_shape.height); y < within(centreY + radius + 2, m_shape.height);
             ++y) {
            for (int x = within(centreX - radius - 1, m_shape.width); x < within(centreX + radius + 2, m_shape.width);
                 ++x) {
                const float dx = static_cast<float>(x) - centreX;
                const float dy = static_cast<float>(y) - centreY;
                const float cover = std::clamp(radius + 0.5F - std::sqrt((dx * dx) + (dy * dy)), 0.0F, 1.0F);
                if (cover > 0)
                    blend(y, x, cover, brightness + (ramp * dy) + (stripes * std::sin((waveX * dx) + (waveY * dy))),
                          tint);
            }
        }
    }

    Image finish() { return {m_shape, std::move(m_values)}; }

private:
    float between(float low, float high) { return randomBetween(m_random, low, high); }

    void blend(int y, int x, float cover, float shade, const std::vector<float>& tint)
    {
        std::size_t index =
            (static_cast<std::size_t>(y) * static_cast<std::size_t>(m_shape.width)) + static_cast<std::size_t>(x);
        for (const float offset : tint) {
            m_values[index] += cover * (shade + offset - m_values[index]);
            index += m_shape.pixels();
        }
    }

    Shape m_shape;
    std::mt19937_64 m_random;
    std::vector<float> m_values;
};

} // namespace

Image makeTestScene(const Shape& shape, std::uint64_t seed)
{
    Painter painter(shape, seed);
    // Large leaves first. Each size covers less than the one before, so all stay visible.
    for (const auto& [radius, cover] :
         {std::pair{60.0F, 2.0F}, {28.0F, 0.6F}, {13.0F, 0.3F}, {6.0F, 0.12F}, {3.0F, 0.03F}}) {
        const auto leaves = static_cast<int>(cover * static_cast<float>(shape.pixels()) / (3 * radius * radius)) + 1;
        for (int leaf = 0; leaf < leaves; ++leaf)
            painter.addLeaf(radius);
    }
    return painter.finish();
}

} // namespace priorscope
