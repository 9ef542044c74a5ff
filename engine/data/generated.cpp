#include "engine/data/generated.h"
#include "engine/base/unit_random.h"

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
#include <random>

namespace priorscope {
namespace {

using Point = std::complex<float>;

constexpr Shape pictureShape{1, 28, 28};
constexpr std::size_t pictureCount = 20'000;

class Canvas {
public:
    explicit Canvas(std::size_t seed) : m_random(seed), m_values(pictureShape.values()) {}

    float between(float low, float high) { return randomBetween(m_random, low, high); }

    Point pointWithin(float margin)
    {
        const float x = between(margin, pictureShape.width - margin);
        return {x, between(margin, pictureShape.height - margin)};
    }

    /// Fills where `distance` from the outline is negative, with a soft edge.
    void paint(float shade, const auto& distance)
    {
        auto value = m_values.begin();
        for (int y = 0; y < pictureShape.height; ++y) {
            for (int x = 0; x < pictureShape.width; ++x, ++value) {
                const Point centre(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
                *value = std::lerp(*value, shade, std::clamp(0.5F - distance(centre), 0.0F, 1.0F));
            }
        }
    }

    Image finish() { return {pictureShape, std::move(m_values)}; }

private:
    std::mt19937_64 m_random;
    std::vector<float> m_values;
};

void addStroke(Canvas& canvas)
{
    const std::array controls{canvas.pointWithin(4), canvas.pointWithin(0), canvas.pointWithin(0),
                              canvas.pointWithin(4)};
    std::array<Point, 48> curve;
    for (std::size_t i = 0; i < curve.size(); ++i) {
        const float t = static_cast<float>(i) / static_cast<float>(curve.size() - 1);
        const float s = 1 - t;
        curve[i] = s * s * (s * controls[0] + 3 * t * controls[1]) + t * t * (3 * s * controls[2] + t * controls[3]);
    }
    const float radius = canvas.between(1, 1.6F);
    canvas.paint(1, [&](Point pixel) {
        float nearest = std::numeric_limits<float>::max();
        for (const Point point : curve)
            nearest = std::min(nearest, std::norm(pixel - point));
        return std::sqrt(nearest) - radius;
    });
}

void addShape(Canvas& canvas)
{
    const Point centre = canvas.pointWithin(9);
    const Point turn = std::polar(1.0F, canvas.between(0, std::numbers::pi_v<float>));
    const float a = canvas.between(3, 7);
    const float b = canvas.between(3, 7);
    const bool round = canvas.between(0, 1) < 0.5F;
    canvas.paint(canvas.between(0.35F, 1), [&](Point pixel) {
        const Point local = (pixel - centre) * turn;
        if (round)
            return (std::hypot(local.real() / a, local.imag() / b) - 1) * std::min(a, b);
        return std::max(std::abs(local.real()) - a, std::abs(local.imag()) - b);
    });
}

Dataset generate(std::string title, void (*add)(Canvas&), std::size_t mostParts)
{
    return {std::move(title), std::vector(pictureCount, pictureShape), [add, mostParts](std::size_t index) {
                Canvas canvas(index);
                for (std::size_t part = 0; part <= index / picturesPerHeldOut % mostParts; ++part)
                    add(canvas);
                return canvas.finish();
            }};
}

} // namespace

Dataset generatedStrokes()
{
    return generate("strokes", addStroke, 2);
}

Dataset generatedShapes()
{
    return generate("shapes", addShape, 3);
}

} // namespace priorscope
