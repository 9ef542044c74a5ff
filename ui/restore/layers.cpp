#include "ui/restore/layers.h"

namespace priorscope::ui {

QString nameOf(Layer layer)
{
    return QStringList{QObject::tr("Original"), QObject::tr("Degraded"), QObject::tr("Current"), QObject::tr("Error"),
                       QObject::tr("Energy")}
        .at(static_cast<int>(layer));
}

QString explanationOf(Layer layer)
{
    return QStringList{QObject::tr("The clean picture, when Priorscope did the damage"),
                       QObject::tr("The damaged picture that the solver is given"),
                       QObject::tr("The restoration at this iteration"),
                       QObject::tr("How far each pixel of the restoration is from the original"),
                       QObject::tr("Each pixel's share of the prior's energy: bright where the prior is surprised")}
        .at(static_cast<int>(layer));
}

bool needsOriginal(Layer layer)
{
    return layer == Layer::Original || layer == Layer::Error;
}

Slide LayerRenderer::render(Layer layer, const Problem& problem, const std::optional<Frame>& frame)
{
    const ColourScale& scale = problem.source.scale;
    const Image& original = problem.original;
    const Image& current = frame ? frame->picture : problem.damaged;
    if (layer == Layer::Energy && frame)
        return {nameOf(layer), display(layer, frame->energyMap, {robustRange(frame->energyMap), true})};
    if (layer == Layer::Error && !original.empty()) {
        // One scale for the whole run, so that the error can be seen to fade.
        constexpr double largestError = 32 / greyLevels;
        const ValueRange range{0, largestError * (scale.range.high - scale.range.low)};
        return {nameOf(layer), display(layer, errorMap(current, original), {range, true, scale.unit})};
    }
    if (layer == Layer::Original && !original.empty())
        return {nameOf(layer), display(layer, original, scale)};
    if (layer == Layer::Current && frame)
        return {nameOf(layer), display(layer, current, scale)};
    return {nameOf(Layer::Degraded), display(Layer::Degraded, problem.damaged, scale)};
}

DisplayImage LayerRenderer::display(Layer layer, const Image& values, const ColourScale& scale)
{
    DisplayImage& recent = m_recent.at(static_cast<std::size_t>(layer));
    if (!recent.values().isSame(values) || recent.scale() != scale)
        recent = DisplayImage(values, scale);
    return recent;
}

} // namespace priorscope::ui
