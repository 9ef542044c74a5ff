#include "engine/analysis/slice.h"

#include "engine/pictures/contours.h"
#include "engine/restore/degrade.h"
#include "ui/analyse/views/views.h"

#include <QComboBox>

namespace priorscope::ui {
namespace {

enum class Corners : std::uint8_t { TwoAndNoisy, BlurredAndNoisy, Three };

std::array<Image, 3> cornersOf(const Inputs& inputs, Corners kind)
{
    const std::vector<Image> parts = inputs.specimens.several(3);
    const Image& first = parts.front();
    const auto part = [&](std::size_t index) {
        if (index >= parts.size())
            throw Error(
                "The part is the whole picture, so there is no other. Choose a smaller part, or other corners.");
        return parts[index];
    };
    DamageOptions damage;
    damage.seed = inputs.seed;
    const auto noisy = [&](const Image& clean, double sigma) {
        return degrade({clean, Task::Denoise, sigma}, damage).image;
    };
    if (kind == Corners::BlurredAndNoisy)
        return {first, blurred(first, 2), noisy(first, 25)};
    return {first, part(1), kind == Corners::Three ? part(2) : noisy(first, 60)};
}

QPointF toPoint(MapPoint point)
{
    return {point.x, point.y};
}

class MapDrawer {
public:
    explicit MapDrawer(std::vector<Tile> corners) : m_corners(std::move(corners)) {}

    Exhibit operator()(const SliceState& state)
    {
        if (state.rowsDone > 0 && !state.map.isSame(m_map.raw))
            drawMap(state);
        Chart chart{m_contours, {}, {}};
        for (char name = 'A'; const MapPoint corner : state.corners)
            chart.marks.emplace_back(toPoint(corner), QChar(name++));
        std::ranges::transform(state.path, std::back_inserter(chart.path), toPoint);
        Exhibit exhibit{.tiles = {m_map}, .columns = 4, .largeFirst = true};
        exhibit.tiles.front().chart = std::make_shared<const Chart>(std::move(chart));
        exhibit.tiles.insert(exhibit.tiles.end(), m_corners.begin(), m_corners.end());
        exhibit.tiles.push_back(pictureTile(View::tr("Path's end"), state.picture));
        if (!state.path.empty())
            exhibit.values = {Spread::of(state.energy)};
        return exhibit;
    }

private:
    void drawMap(const SliceState& state)
    {
        constexpr int levels = 14;
        const auto done = state.map.values().first(static_cast<std::size_t>(state.rowsDone)
                                                   * static_cast<std::size_t>(state.map.width()));
        const auto [low, high] = std::ranges::minmax(done);
        const ValueRange range{low, high > low ? high : low + 1};
        std::vector<float> values(done.begin(), done.end());
        values.resize(state.map.values().size(), low);
        const Image smooth = magnified({state.map.shape(), std::move(values)}, 6);
        m_map = mapTile(View::tr("Energy R"), smooth, range);
        m_map.touchable = true;
        m_map.raw = state.map;
        for (int level = 0; state.rowsDone == state.map.height() && level < levels; ++level) {
            // Closer together near the bottom, where the path ends.
            for (const Segment& line :
                 contour(smooth, std::lerp(range.low, range.high, std::pow((level + 1.0) / (levels + 1), 1.6))))
                m_contours.emplace_back(line.x0, line.y0, line.x1, line.y1);
        }
    }

    std::vector<Tile> m_corners;
    Tile m_map{View::tr("Energy R")};
    QList<QLineF> m_contours;
};

class SliceView final : public View {
public:
    SliceView()
        : View({tr("Slice"),
                tr("A map of the energy on the plane through the pictures A, B and C, dark where the prior is content. "
                   "The blue "
                   "path is proximal gradient descent, kept on that plane. Click the map to start it elsewhere."),
                tr("Step"),
                {{tr("Energy R on the path"), tr("The first steps draw the map.")}}}),
          m_corners(addChoice("corners", tr("Corners"), tr("The three pictures that span the plane"),
                              {tr("Two parts, and noise"), tr("Sharp, blurred, noisy"), tr("Three parts")}))
    {
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        m_start = std::make_shared<Live<MapPoint>>();
        return [inputs, start = m_start, kind = static_cast<Corners>(m_corners->currentIndex())](
                   const PriorChoice& prior, const std::stop_token& stop) {
            const std::array<Image, 3> corners = cornersOf(inputs, kind);
            const int side = corners.front().shape().pixels() > 1024 ? 17 : 25;
            const std::shared_ptr slice = startSlice(inputs.open(prior, corners.front()), corners, side, stop);
            std::vector<Tile> tiles;
            tiles.reserve(corners.size());
            for (char name = 'A'; const Image& corner : corners)
                tiles.push_back(pictureTile(QChar(name++), withChannels(corner, slice->state().picture.channels())));
            Experiment experiment = experimentOn(slice, MapDrawer(tiles));
            experiment.advance = [slice, start, seen = 0]() mutable {
                const std::optional<MapPoint> point = start->news(seen);
                if (point)
                    slice->descendFrom(*point);
                return point || slice->advance();
            };
            return experiment;
        };
    }

    void touch(QPointF position, bool /*first*/) override
    {
        m_start->set({position.x(), position.y()});
        emit adjusted(true);
    }

private:
    QComboBox* m_corners;
    std::shared_ptr<Live<MapPoint>> m_start = std::make_shared<Live<MapPoint>>();
};

} // namespace

View* makeSliceView()
{
    return new SliceView;
}

} // namespace priorscope::ui
