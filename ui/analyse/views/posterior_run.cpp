#include "ui/analyse/views/posterior_run.h"

#include "engine/analysis/calibration.h"
#include "engine/restore/psnr.h"

namespace priorscope::ui {
namespace {

Tile observedTile(const Observation& observation, ValueRange range)
{
    const QString caption = View::tr("Observed");
    if (observation.task != Task::Inpaint || observation.mask.channels() != 1 || observation.image.channels() > 3)
        return pictureTile(caption, preview(observation), range);
    const Image colour = withChannels(observation.image, 3);
    const std::span<const float> missing = observation.mask.values();
    std::vector<float> values(colour.values().begin(), colour.values().end());
    for (std::size_t i = 0; i < values.size(); ++i) {
        constexpr std::array tint{0.16, 0.27, 0.5};
        if (missing[i % missing.size()] != 0)
            values[i] = static_cast<float>(std::lerp(range.low, range.high, tint.at(i / missing.size())));
    }
    Tile tile = pictureTile(caption, {colour.shape(), std::move(values)}, range);
    tile.raw = observation.image;
    return tile;
}

} // namespace

PosteriorRun::PosteriorRun(RestoreRequest request, const PosteriorOptions& options, ValueRange range,
                           std::stop_token stop)
    : m_request(std::move(request)), m_range(range), m_stop(std::move(stop)),
      m_posterior(startPosterior(m_request, options, m_stop)), m_observed(observedTile(m_request.observation, range))
{
}

bool PosteriorRun::advance()
{
    if (!m_estimate.image.empty())
        return m_posterior->advance();
    const RestoreSummary summary = Restorer().restore(m_request, {}, m_stop);
    throwIfStopped(m_stop);
    m_estimate = pictureTile(m_estimate.caption, summary.picture, m_range);
    return m_posterior->advance();
}

Tile PosteriorRun::sample() const
{
    return pictureTile(View::tr("Sample %1").arg(std::max(state().drawn, 1)), state().sample, m_range);
}

ValueRange PosteriorRun::deviationRange() const
{
    return {0, robustRange(magnitude(state().deviation)).high};
}

Tile PosteriorRun::deviation() const
{
    if (state().deviation.empty())
        return {View::tr("Deviation")};
    Tile tile = mapTile(View::tr("Deviation"), magnitude(state().deviation), deviationRange(), greyLevels);
    tile.raw = state().deviation;
    return tile;
}

Tile PosteriorRun::error() const
{
    if (m_request.reference.empty() || state().deviation.empty())
        return {View::tr("True error")};
    return mapTile(View::tr("True error"), errorMap(state().mean, m_request.reference), deviationRange(), greyLevels);
}

Exhibit PosteriorRun::figures() const
{
    const Image& truth = m_request.reference;
    Exhibit exhibit{.readout = View::tr("Sampling…")};
    if (state().deviation.empty())
        return exhibit;
    double squares = 0;
    for (const double value : state().deviation.values())
        squares += value * value;
    const double size = greyLevels * std::sqrt(squares / static_cast<double>(state().deviation.values().size()));
    exhibit.readout = View::tr("Deviation %1 grey levels").arg(size, 0, 'f', 1);
    exhibit.values = {Spread::of(size), {}, {}};
    if (truth.empty())
        return exhibit;
    const double decibels = psnr(state().mean, truth);
    exhibit.readout = View::tr("Mean %1 dB · restored %2 dB")
                          .arg(decibels, 0, 'f', 2)
                          .arg(psnr(m_estimate.image.values(), truth), 0, 'f', 2);
    exhibit.values = {Spread::of(size), Spread::of(decibels),
                      Spread::of(calibrationOf(state().mean, state().deviation, truth).coverage)};
    return exhibit;
}

std::vector<PlotInfo> PosteriorRun::plots()
{
    const QString needsTruth = View::tr("Needs a clean original,\nand two samples.");
    return {
        {View::tr("Deviation, in grey levels"), View::tr("The root mean square over the picture.")},
        {View::tr("PSNR of the mean, dB"), View::tr("It rises as the samples average out."), false, {}, needsTruth},
        {View::tr("Truth within the 90 % intervals"),
         View::tr("The share of true values within 1.645 deviations of the mean. Near 0.9, the map can be trusted."),
         false, 0.9, needsTruth}};
}

} // namespace priorscope::ui
