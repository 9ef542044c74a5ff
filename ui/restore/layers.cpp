#include "ui/restore/layers.h"

#include "engine/restore/removed.h"

namespace priorscope::ui {

QString layerTitle(Layer layer)
{
    return QStringList{QObject::tr("Original"), QObject::tr("Degraded"), QObject::tr("Current"),
                       QObject::tr("Error"),    QObject::tr("Energy"),   QObject::tr("Removed")}
        .at(static_cast<int>(layer));
}

QString explanationOf(Layer layer)
{
    return QStringList{QObject::tr("The clean picture, when Priorscope did the damage"),
                       QObject::tr("The damaged picture that the solver is given"),
                       QObject::tr("The restoration at this iteration"),
                       QObject::tr("How far each pixel of the restoration is from the original"),
                       QObject::tr("Each pixel's share of the prior's energy: bright where the prior is surprised"),
                       QObject::tr("What the restoration took away, magnified. It should be noise, and show no scene")}
        .at(static_cast<int>(layer));
}

bool isOffered(Layer layer, bool hasOriginal)
{
    if (layer == Layer::Removed)
        return !hasOriginal;
    return hasOriginal || (layer != Layer::Original && layer != Layer::Error);
}

Removed removedIn(const Frame& frame, const Image& damaged)
{
    const Observation& whole = frame.settings.observation;
    const int factor = enlargementOf(whole);
    const auto [top, left, height, width] = frame.area;
    return removedBy(frame.picture, crop(damaged, frame.area),
                     crop(whole, {top / factor, left / factor, height / factor, width / factor}));
}

QString likenessText(const Removed& removed)
{
    return QObject::tr("%1 % like noise").arg(qRound(100 * removed.noiseLikeness));
}

Slide LayerRenderer::render(Layer layer, const Problem& problem, const std::vector<Frame>& frames, bool marksResult)
{
    Slide slide = renderOpaque(layer, problem, frames, marksResult);
    if (layer <= Layer::Current && !problem.damage.fillsTransparency)
        slide.veil = problem.source.veil;
    return slide;
}

Slide LayerRenderer::renderOpaque(Layer layer, const Problem& problem, const std::vector<Frame>& frames,
                                  bool marksResult)
{
    const ColourScale& scale = problem.source.scale;
    const bool scored = !problem.original.empty();
    const Image mask = scored ? Image() : problem.observation.mask;
    if (layer == Layer::Original && scored)
        return {layerTitle(layer), still(layer, problem.original, scale, {})};
    const auto degraded = [&] { return still(Layer::Degraded, problem.damaged, scale, mask); };
    if (layer == Layer::Degraded || frames.empty() || !isOffered(layer, scored))
        return {layerTitle(Layer::Degraded), degraded()};

    std::vector<Rendered>& recent = m_recent.at(static_cast<std::size_t>(layer));
    const Image marks = marksResult && layer == Layer::Current ? mask : Image();
    std::vector<Rendered> all;
    for (const Frame& frame : frames) {
        const auto known = std::ranges::find_if(
            recent, [&](const Rendered& old) { return old.from.isSame(frame.picture) && old.marks.isSame(marks); });
        all.push_back(known != recent.end()
                          ? *known
                          : renderFrame(layer, problem, frame, marks, all.empty() ? nullptr : all.data()));
    }
    // What other layers showed of earlier runs would stay in memory for good.
    for (std::vector<Rendered>& others : m_recent)
        std::erase_if(others, [&](const Rendered& old) {
            return std::ranges::none_of(frames, [&](const Frame& frame) { return old.from.isSame(frame.picture); });
        });
    recent = all;

    const bool covered = frames.front().area == Area::of(problem.damaged.shape());
    Slide slide{layerTitle(layer), covered ? all.front().patch.image : degraded(), {}, all.front().note};
    std::transform(all.begin() + (covered ? 1 : 0), all.end(), std::back_inserter(slide.patches),
                   std::mem_fn(&Rendered::patch));
    return slide;
}

LayerRenderer::Rendered LayerRenderer::renderFrame(Layer layer, const Problem& problem, const Frame& frame,
                                                   const Image& marks, const Rendered* first)
{
    ColourScale scale = problem.source.scale;
    Image values = frame.picture;
    QString note;
    if (layer == Layer::Energy) {
        values = frame.energyMap;
        scale = {robustRange(values), true};
    } else if (layer == Layer::Error) {
        // One scale for the whole run, so that the error can be seen to fade.
        constexpr double largestError = 32 / greyLevels;
        values = errorMap(frame.picture, crop(problem.original, frame.area));
        scale = {{0, largestError * (scale.range.high - scale.range.low)}, true, scale.unit};
    } else if (layer == Layer::Removed) {
        const Removed removed = removedIn(frame, problem.damaged);
        const double reach = 4 * std::max(removed.level, scale.range.span()) / greyLevels;
        values = removed.difference;
        scale.range = {-reach, reach};
        scale.profile = {};
        note = QObject::tr("σ %1, %2").arg(figure(removed.level), likenessText(removed));
    }
    return {frame.picture,
            marks,
            {frame.area, {values, first != nullptr ? first->patch.image.scale() : scale, crop(marks, frame.area)}},
            note};
}

DisplayImage LayerRenderer::still(Layer layer, const Image& values, const ColourScale& scale, const Image& marks)
{
    DisplayImage& recent = m_stills.at(static_cast<std::size_t>(layer));
    if (!recent.shows(values, scale, marks))
        recent = DisplayImage(values, scale, marks);
    return recent;
}

} // namespace priorscope::ui
