#include "engine/fields/flow_evidence.h"

#include "engine/base/error.h"
#include "engine/pictures/opencv_view.h"

#include <opencv2/video/tracking.hpp>

#include <numbers>

namespace priorscope {
namespace {

cv::Mat greyOf(const cv::Mat& rgb)
{
    cv::Mat grey;
    cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);
    return grey;
}

cv::Mat bytesOf(const cv::Mat& values)
{
    cv::Mat bytes;
    values.convertTo(bytes, CV_8U, greyLevels);
    return bytes;
}

/// Lucas and Kanade's correction of a flow, from the error that it leaves.
class Linearisation {
public:
    Linearisation(const cv::Mat& first, const cv::Mat& warpedSecond)
    {
        const cv::Mat mean = (first + warpedSecond) / 2;
        const cv::Mat slope = (cv::Mat1f(1, 5) << 1, -8, 0, 8, -1) / 12;
        cv::Mat dx;
        cv::Mat dy;
        cv::filter2D(mean, dx, -1, slope);
        cv::filter2D(mean, dy, -1, slope.t());
        // A change of light is smooth, so only the error's detail counts.
        const cv::Mat change = first - warpedSecond;
        const cv::Mat error = change - blurred(change, 4);
        m_products = {dx.mul(dx), dx.mul(dy), dy.mul(dy), dx.mul(error), dy.mul(error)};
    }

    [[nodiscard]] cv::Mat correction(double window) const
    {
        constexpr double damping = 3e-5;
        constexpr double farthest = 2;
        std::array<cv::Mat, 5> sums;
        std::ranges::transform(m_products, sums.begin(),
                               [&](const cv::Mat& product) { return blurred(product, window); });
        const auto& [xx, xy, yy, xt, yt] = sums;
        const cv::Mat a = (xx * 1.01) + damping;
        const cv::Mat c = (yy * 1.01) + damping;
        const cv::Mat determinant = a.mul(c) - xy.mul(xy);
        cv::Mat step;
        cv::merge(std::vector<cv::Mat>{(c.mul(xt) - xy.mul(yt)) / determinant, (a.mul(yt) - xy.mul(xt)) / determinant},
                  step);
        return clamped(step, -farthest, farthest);
    }

    /// How much there is to match, on a logarithmic scale.
    [[nodiscard]] cv::Mat texture() const
    {
        cv::Mat level;
        cv::log((blurred(m_products[0] + m_products[2], 1.5) + 1e-5) * 1e3, level);
        return level / 2;
    }

private:
    std::array<cv::Mat, 5> m_products;
};

/// A search blurs the flow across the edges of objects. This finds the neighbour whose vector fits each pixel best.
struct Borrowing {
    Borrowing(const Frames& frames, const cv::Mat& initial, const std::stop_token& stop) : flow(initial.clone())
    {
        constexpr int directions = 8;
        constexpr int farthest = 24;
        const cv::Mat first = bytesOf(frames.first);
        const cv::Mat second = bytesOf(frames.second);
        const cv::Mat grid = positions(initial.size());
        const auto misfit = [&](const cv::Mat& candidate) {
            constexpr double outlier = 40;
            cv::Mat error;
            cv::remap(second, error, grid + candidate, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
            cv::absdiff(error, first, error);
            cv::boxFilter(cv::min(greyOf(error), outlier), error, CV_32F, {5, 5});
            return error;
        };
        before = misfit(initial);
        after = before * 0.9; // a neighbour must be clearly better
        cv::Mat padded;
        cv::copyMakeBorder(initial, padded, farthest, farthest, farthest, farthest, cv::BORDER_REPLICATE);
        for (const int distance : {4, 10, farthest}) {
            for (int direction = 0; direction < directions; ++direction) {
                throwIfStopped(stop);
                const double angle = 2 * std::numbers::pi * direction / directions;
                const cv::Point corner(farthest + cvRound(distance * std::cos(angle)),
                                       farthest + cvRound(distance * std::sin(angle)));
                const cv::Mat candidate = padded({corner, initial.size()});
                const cv::Mat error = misfit(candidate);
                candidate.copyTo(flow, error < after);
                after = cv::min(after, error);
            }
        }
    }

    cv::Mat flow;
    cv::Mat before; ///< The mean warping error around each pixel, in grey levels.
    cv::Mat after;
};

} // namespace

Frames Frames::of(const Image& first, const Image& second)
{
    constexpr int longestSide = std::numeric_limits<short>::max() - 1; // of OpenCV's warping
    if (std::max(first.height(), first.width()) > longestSide)
        throw Error("The frames are {}, over the limit of {} pixels a side. Crop them.", sizeText(first.shape()),
                    longestSide);
    const auto [firstLow, firstHigh] = std::ranges::minmax(first.values());
    const auto [secondLow, secondHigh] = std::ranges::minmax(second.values());
    const double low = std::min({firstLow, secondLow, 0.0F});
    const double range = std::max(firstHigh, secondHigh) - low;
    const bool plain = range == 0 || (low == 0 && range > 0.25 && range <= 1);
    const auto convert = [&](const Image& frame) {
        cv::Mat rgb = toMat(withChannels(frame, 3));
        if (!plain)
            rgb.convertTo(rgb, -1, 1 / range, -low / range);
        return rgb;
    };
    return {convert(first), convert(second)};
}

cv::Mat searchFlow(const Frames& frames)
{
    constexpr int leastSide = 64; // that leaves the search a pyramid
    const cv::Size size = frames.first.size();
    const auto prepared = [&](const cv::Mat& frame) {
        cv::Mat padded;
        cv::copyMakeBorder(greyOf(bytesOf(frame)), padded, 0, std::max(leastSide - size.height, 0), 0,
                           std::max(leastSide - size.width, 0), cv::BORDER_REPLICATE);
        return padded;
    };
    cv::Mat flow;
    cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_MEDIUM)
        ->calc(prepared(frames.first), prepared(frames.second), flow);
    return flow({{}, size}).clone();
}

cv::Mat positions(const cv::Size& size)
{
    cv::Mat2f grid(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            grid(y, x) = {static_cast<float>(x), static_cast<float>(y)};
    }
    return grid;
}

cv::Mat warped(const cv::Mat& source, const cv::Mat& flow)
{
    cv::Mat result;
    cv::remap(source, result, positions(flow.size()) + flow, {}, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
    return result;
}

cv::Mat knownVectors(const cv::Mat& flow)
{
    constexpr double unknownBeyond = 1e9;
    cv::Mat known;
    cv::inRange(flow, cv::Scalar::all(-unknownBeyond), cv::Scalar::all(unknownBeyond), known);
    return known;
}

cv::Mat endPointErrors(const cv::Mat& flow, const cv::Mat& truth)
{
    const cv::Mat difference = cv::Mat(flow - truth).setTo(0, ~knownVectors(truth));
    cv::Mat lengths;
    cv::sqrt(summed(difference.mul(difference)), lengths);
    return lengths;
}

Image flowEvidence(const Frames& frames, const cv::Mat& initial, const std::stop_token& stop)
{
    const cv::Mat first = greyOf(frames.first);
    const cv::Mat second = warped(greyOf(frames.second), initial);
    const Linearisation linear(first, second);
    const Borrowing borrowed(frames, initial, stop);
    cv::Mat inFrame;
    cv::inRange(positions(initial.size()) + initial, cv::Scalar::all(0), cv::Scalar(initial.cols - 1, initial.rows - 1),
                inFrame);
    cv::Mat misfit;
    cv::log((borrowed.before + 1) / 4, misfit);
    const cv::Mat gain = 3 * (borrowed.before - borrowed.after) / (borrowed.before + 1);
    return stacked({initial, linear.correction(1.5), linear.correction(4), borrowed.flow - initial,
                    (frames.first - blurred(frames.first, 3)) * 8, clamped((first - second) * 20, -3, 3), misfit, gain,
                    linear.texture(), 1 - asWeights(inFrame), clamped((initial - blurred(initial, 3)) * 8, -3, 3)});
}

} // namespace priorscope
