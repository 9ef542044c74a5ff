#include "engine/fields/scenes.h"

#include "engine/pictures/opencv_view.h"

#include <numbers>
#include <random>

namespace priorscope {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

cv::Point2d anywhere(const cv::Size& size, Dice& dice)
{
    const double x = dice.between(0, size.width);
    return {x, dice.between(0, size.height)};
}

cv::Point2d towards(double angle, double distance)
{
    return {distance * std::cos(angle), distance * std::sin(angle)};
}

/// A polygon, a blob, or bars like a chair's legs.
void drawShape(cv::Mat& canvas, const cv::Scalar& ink, double radius, Dice& dice)
{
    const cv::Point2d centre = anywhere(canvas.size(), dice);
    const double turn = dice.chance(0.3) ? fullTurn / 8 : dice.between(0, fullTurn);
    if (dice.chance(0.2)) {
        const int thickness = cvRound(dice.scale(2, 12));
        for (int bars = dice.below(4); bars >= 0; --bars) {
            const cv::Point2d end = centre + towards(turn, bars * radius / 2);
            cv::line(canvas, end, end + towards(turn + 1.5 + dice.between(-0.3, 0.3), 2 * radius), ink, thickness);
        }
        return;
    }
    const bool round = dice.chance(0.5);
    const int corners = round ? 48 : 3 + dice.below(4);
    const std::array wobble{dice.between(0, 0.35), dice.between(0, 0.2), dice.between(0, 0.1)};
    std::vector<cv::Point> outline;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = fullTurn * corner / corners;
        const double reach = 1 + (wobble[0] * std::sin(2 * angle)) + (wobble[1] * std::cos((3 * angle) + 1))
                             + (wobble[2] * std::sin((7 * angle) + 2));
        outline.emplace_back(centre + towards(angle + turn, radius * reach));
    }
    cv::fillPoly(canvas, std::vector{outline}, ink);
}

cv::Scalar anyColour(Dice& dice)
{
    const double grey = dice.between(0.15, 0.85);
    const double tint = dice.scale(0.03, 0.2);
    cv::Scalar colour;
    for (int channel = 0; channel < 3; ++channel)
        colour[channel] = grey + (tint * dice.normal());
    return colour;
}

/// Paint with edges of its own, and grain at every scale. Some surfaces have next to none.
cv::Mat makeTexture(const cv::Size& size, Dice& dice)
{
    const cv::Scalar base = anyColour(dice);
    cv::Mat paint(size, CV_32FC3, base);
    const double contrast = dice.scale(0.1, 1);
    for (int marks = dice.chance(0.5) ? cvRound(size.area() / dice.scale(400, 5000)) : 0; marks > 0; --marks) {
        const cv::Scalar ink = base + ((anyColour(dice) - base) * contrast);
        drawShape(paint, ink, dice.scale(2, 25), dice);
    }
    cv::Mat grain = cv::Mat::zeros(size, CV_32F);
    const double roughness = dice.between(0.45, 1.1);
    double amplitude = dice.scale(0.008, 0.09);
    for (const double width : {40.0, 14.0, 5.0, 2.0}) {
        cv::scaleAdd(dice.waves(size, width), amplitude, grain, grain);
        amplitude *= roughness;
    }
    cv::cvtColor(grain, grain, cv::COLOR_GRAY2RGB);
    return paint + grain;
}

/// The first layer is the background.
cv::Mat makeOutline(const cv::Size& size, int layer, Dice& dice)
{
    cv::Mat mask(size, CV_8U, cv::Scalar(layer == 0 ? greyLevels : 0));
    if (layer > 0)
        drawShape(mask, greyLevels, dice.scale(7, 60) * std::max(1.0, size.width / 200.0), dice);
    return mask;
}

/// A plane through 0 in the middle, with a random gradient of about `slope`.
cv::Mat makeRamp(const cv::Size& size, double slope, Dice& dice)
{
    const double across = slope * dice.normal();
    const double down = slope * dice.normal();
    cv::Mat1f ramp(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            ramp(y, x) = static_cast<float>((across * (x - (size.width / 2.0))) + (down * (y - (size.height / 2.0))));
    }
    return ramp;
}

/// A ramp, often with bumps on it.
cv::Mat makeSurface(const cv::Size& size, double slope, Dice& dice)
{
    cv::Mat surface = makeRamp(size, slope, dice);
    while (dice.chance(0.45)) {
        const double grain = dice.scale(8, 90);
        const double height = grain * slope * dice.scale(0.1, 1);
        cv::scaleAdd(dice.waves(size, grain), height, surface, surface);
    }
    return surface;
}

cv::Mat photographed(const cv::Mat& light, double softness, double noise, Dice& dice)
{
    return clamped(blurred(light, softness) + (dice.noise(light.size(), 3) * noise), 0, 1);
}

} // namespace

// OpenCV's generator gives similar numbers for similar seeds.
Dice::Dice(std::uint64_t seed) : m_random(std::mt19937_64(seed)()) {}

cv::Mat Dice::noise(const cv::Size& size, int channels)
{
    cv::Mat values(size, CV_32FC(channels));
    m_random.fill(values.reshape(1), cv::RNG::NORMAL, 0, 1);
    return values;
}

cv::Mat Dice::waves(const cv::Size& size, double grain, int channels)
{
    cv::Mat values;
    cv::resize(noise({cvCeil(size.width / grain) + 1, cvCeil(size.height / grain) + 1}, channels), values, size, 0, 0,
               cv::INTER_CUBIC);
    return values;
}

DepthScene makeDepthScene(const cv::Size& size, double range, int shapes, Dice& dice)
{
    DepthScene scene{cv::Mat(size, CV_32F, cv::Scalar(1e9)), cv::Mat(size, CV_32FC3)};
    const double steepest = range / std::max(size.width, 200);
    for (int layer = 0; layer <= shapes; ++layer) {
        const cv::Mat outline = makeOutline(size, layer, dice);
        const double slope = dice.chance(0.1) ? 0 : steepest * dice.scale(0.04, 0.7);
        cv::Mat depth = makeSurface(size, slope, dice);
        depth += range * (layer == 0 ? 1 : 1 - std::pow(dice.between(0.1, 1), 2));
        if (layer > 0 && dice.chance(0.4)) {
            cv::Mat bulge;
            cv::distanceTransform(outline, bulge, cv::DIST_L2, cv::DIST_MASK_PRECISE);
            cv::sqrt(blurred(cv::min(bulge, size.width), 2), bulge);
            depth -= bulge * (steepest * dice.between(0, 6));
        }
        const cv::Mat visible = outline & (depth < scene.depth);
        depth.copyTo(scene.depth, visible);
        makeTexture(size, dice).copyTo(scene.guide, visible);
    }
    const double softness = dice.between(0.4, 1.2);
    const double noise = dice.scale(0.002, 0.02);
    scene.guide = photographed(scene.guide, softness, noise, dice);
    return scene;
}

FlowScene makeFlowScene(const cv::Size& size, double speed, int shapes, Dice& dice)
{
    // The second frame shows the layers as they are drawn, and the first looks them up along their flows.
    FlowScene scene{{cv::Mat(size, CV_32FC3), cv::Mat(size, CV_32FC3)}, cv::Mat(size, CV_32FC2)};
    const auto motion = [&] {
        std::vector<cv::Mat> components(2);
        const double pace = speed * dice.scale(0.15, 1);
        const double slope = std::min(pace * dice.scale(0.001, 0.02), 0.08) / std::max(1.0, size.width / 144.0);
        for (cv::Mat& component : components) {
            component = makeSurface(size, slope, dice);
            component += pace * dice.normal();
        }
        cv::Mat flow;
        cv::merge(components, flow);
        return flow;
    };
    const cv::Mat camera = motion();
    for (int layer = 0; layer <= shapes; ++layer) {
        const cv::Mat flow = layer == 0 ? camera : cv::Mat(camera + motion());
        const cv::Mat outline = makeOutline(size, layer, dice);
        const cv::Mat texture = blurred(makeTexture(size, dice), 0.5);
        const cv::Mat before = warped(outline, flow) > greyLevels / 2;
        texture.copyTo(scene.frames.second, outline);
        warped(texture, flow).copyTo(scene.frames.first, before);
        flow.copyTo(scene.flow, before);
    }
    const double softness = dice.between(0.4, 0.9);
    const double noise = dice.scale(0.001, 0.012);
    const double exposure = dice.chance(0.3) ? dice.between(0.96, 1.04) : 1;
    scene.frames.first = photographed(scene.frames.first, softness, noise, dice);
    scene.frames.second = photographed(scene.frames.second * exposure, softness, noise, dice);
    return scene;
}

} // namespace priorscope
