#include "ui/analyse/recording.h"

#include "ui/jobs/thinning.h"

namespace priorscope::ui {

void Recording::add(std::vector<Exhibit> exhibits)
{
    constexpr std::size_t byteBudget = std::size_t{512} << 20U;
    const std::scoped_lock lock(m_mutex);
    Moment moment{m_count, static_cast<double>(m_count), m_names, std::move(exhibits)};
    ++m_count;
    std::size_t bytes = 1;
    for (std::size_t prior = 0; const Exhibit& exhibit : moment.exhibits) {
        moment.x = exhibit.x.value_or(moment.x);
        m_series.resize(std::max(m_series.size(), exhibit.values.size()),
                        std::vector<CurvePlot::Series>(moment.exhibits.size()));
        for (std::size_t plot = 0; const Spread& value : exhibit.values) {
            CurvePlot::Series& series = m_series[plot++][prior];
            series.x << moment.x;
            series.y << value.mean;
            if (!std::isnan(value.low)) {
                series.low << value.low;
                series.high << value.high;
            }
        }
        for (const Tile& tile : exhibit.tiles)
            bytes += sizeof(float) * (tile.image.values().values().size() + tile.image.values().shape().pixels());
        ++prior;
    }
    m_moments.push_back(std::make_shared<const Moment>(std::move(moment)));
    thin(m_moments, byteBudget / bytes, [](const auto& kept) { return kept->step; });
}

int Recording::count() const
{
    const std::scoped_lock lock(m_mutex);
    return m_count;
}

std::shared_ptr<const Moment> Recording::nearest(const auto& distance) const
{
    const std::scoped_lock lock(m_mutex);
    return m_moments.empty() ? nullptr : *std::ranges::min_element(m_moments, {}, distance);
}

std::shared_ptr<const Moment> Recording::nearStep(int step) const
{
    return nearest([&](const auto& moment) { return std::abs(moment->step - step); });
}

std::shared_ptr<const Moment> Recording::nearX(double x) const
{
    return nearest([&](const auto& moment) { return std::abs(moment->x - x); });
}

std::vector<std::shared_ptr<const Moment>> Recording::spread(int most) const
{
    const std::scoped_lock lock(m_mutex);
    const std::size_t taken = std::min(m_moments.size(), static_cast<std::size_t>(most));
    std::vector<std::shared_ptr<const Moment>> moments(taken);
    for (std::size_t i = 0; i < taken; ++i)
        moments[i] = m_moments[i * (m_moments.size() - 1) / std::max<std::size_t>(taken - 1, 1)];
    return moments;
}

std::vector<CurvePlot::Series> Recording::series(std::size_t plot) const
{
    const std::scoped_lock lock(m_mutex);
    return plot < m_series.size() ? m_series[plot] : std::vector<CurvePlot::Series>();
}

} // namespace priorscope::ui
