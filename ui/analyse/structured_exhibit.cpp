#include "ui/analyse/structured_exhibit.h"

#include <QCoreApplication>

namespace priorscope::ui {
namespace {

QString tr(const char* text)
{
    return QCoreApplication::translate("StructuredExhibit", text);
}

/// On the scale of `final`, so that the colours mean the same at every step.
Tile sizeTile(const QString& caption, const Image& values, const Image& final)
{
    if (values.empty())
        return {caption, {}, tr("Diffusion has no edge weights.")};
    return mapTile(caption, values, {0, robustRange(final).high});
}

} // namespace

Exhibit structuredExhibit(const StructuredRun& run, std::size_t step, Tile primal)
{
    const StructuredStep& now = run.steps.at(step);
    const StructuredStep& last = run.steps.back();
    const int filter = run.watched + 1;
    const auto columns = static_cast<int>(std::ceil(std::sqrt(1.3 * static_cast<double>(now.filters.size()))));
    primal.caption = step == 0 ? tr("Unary term") : tr("Primal y");
    return {.tiles = {primal, sizeTile(tr("Mean |z|"), now.meanDual, last.meanDual),
                      pictureTile(tr("Dual z of filter %1").arg(filter), now.dual, signedRange(last.dual)),
                      pictureTile(tr("Filters W"), mosaic(now.filters, columns, 1, 1), {-1, 1}),
                      sizeTile(tr("Mean h"), run.meanWeights, run.meanWeights),
                      sizeTile(tr("h of filter %1").arg(filter), run.weights, run.weights)},
            .columns = 3,
            .readout = tr("Step %1 of %2. Each z stays within ± h, so where h is small, an edge survives.")
                           .arg(now.index)
                           .arg(last.index)};
}

} // namespace priorscope::ui
