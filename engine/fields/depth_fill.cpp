#include "engine/fields/depth_fill.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace priorscope {
namespace {

struct Level {
    cv::Mat1f depth;
    cv::Mat1b known;
    cv::Mat3f guide;
};

/// The readings around a pixel.
class Ballot {
public:
    void add(float depth, float nearness, float likeness = 1)
    {
        m_votes.at(m_count++) = {depth, nearness, nearness * likeness};
    }
    [[nodiscard]] bool empty() const { return m_count == 0; }

    /// The mean of the readings near the weighted median.
    float outcome(float tolerance)
    {
        const std::span votes(m_votes.data(), m_count);
        std::ranges::sort(votes, {}, &Vote::depth);
        float wanted = 0;
        for (const Vote& vote : votes)
            wanted += vote.weight / 2;
        auto median = votes.begin();
        for (; std::next(median) != votes.end() && wanted > median->weight; ++median)
            wanted -= median->weight;

        float sum = 0;
        float total = 0;
        for (const Vote& vote : votes) {
            const float share = std::abs(vote.depth - median->depth) <= tolerance ? vote.nearness : 0;
            sum += share * vote.depth;
            total += share;
        }
        return sum / total;
    }

private:
    struct Vote {
        float depth;
        float nearness;
        float weight;
    };
    std::array<Vote, 18> m_votes{};
    std::size_t m_count = 0;
};

/// Calls `visit` on each pixel of `area` that lies within `size`.
void within(const cv::Rect& area, const cv::Size& size, const auto& visit)
{
    const cv::Rect clipped = area & cv::Rect({}, size);
    for (int y = clipped.y; y < clipped.br().y; ++y) {
        for (int x = clipped.x; x < clipped.br().x; ++x)
            visit(cv::Point(x, y));
    }
}

void forEachPixel(const cv::Size& size, const auto& visit)
{
    cv::parallel_for_({0, size.height},
                      [&](const cv::Range& rows) { within({0, rows.start, size.width, rows.size()}, size, visit); });
}

Level halved(const Level& fine, float tolerance)
{
    const cv::Size size((fine.depth.cols + 1) / 2, (fine.depth.rows + 1) / 2);
    Level coarse{cv::Mat1f(size, 0), cv::Mat1b(size, 0), {}};
    cv::resize(fine.guide, coarse.guide, size);
    forEachPixel(size, [&](cv::Point at) {
        Ballot ballot;
        within({2 * at, cv::Size(2, 2)}, fine.depth.size(), [&](cv::Point child) {
            if (fine.known(child) != 0)
                ballot.add(fine.depth(child), 1);
        });
        if (!ballot.empty()) {
            coarse.depth(at) = ballot.outcome(tolerance);
            coarse.known(at) = 1;
        }
    });
    return coarse;
}

void fill(Level& level, float tolerance) // NOLINT(misc-no-recursion): log2(size) deep
{
    if (static_cast<std::size_t>(cv::countNonZero(level.known)) == level.known.total())
        return;
    Level coarse = halved(level, tolerance);
    fill(coarse, tolerance);
    forEachPixel(level.depth.size(), [&](cv::Point at) {
        if (level.known(at) != 0)
            return;
        const auto likeness = [colour = level.guide(at)](const cv::Vec3f& other) {
            constexpr float squaredReach = 0.01F;
            return 0.05F + (squaredReach / (squaredReach + (other - colour).dot(other - colour)));
        };
        Ballot ballot;
        within({(at.x / 2) - 1, (at.y / 2) - 1, 3, 3}, coarse.depth.size(), [&](cv::Point parent) {
            const cv::Point2f offset = cv::Point2f((2 * parent) - at) + cv::Point2f(0.5F, 0.5F);
            ballot.add(coarse.depth(parent), std::exp(-offset.dot(offset) / 5), likeness(coarse.guide(parent)));
        });
        within({at.x - 1, at.y - 1, 3, 3}, level.depth.size(), [&](cv::Point neighbour) {
            if (level.known(neighbour) != 0)
                ballot.add(level.depth(neighbour), 0.5F, likeness(level.guide(neighbour)));
        });
        level.depth(at) = ballot.outcome(tolerance);
    });
}

} // namespace

cv::Mat fillDepth(const cv::Mat& depth, const cv::Mat& known, const cv::Mat& guide, float tolerance)
{
    Level level{depth.clone(), known, guide};
    fill(level, tolerance);
    return level.depth;
}

} // namespace priorscope
