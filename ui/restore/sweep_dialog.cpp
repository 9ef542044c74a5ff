#include "ui/restore/sweep_dialog.h"

#include "engine/restore/psnr.h"
#include "engine/restore/removed.h"
#include "ui/restore/layers.h"
#include "ui/widgets/form.h"

#include <QGridLayout>
#include <QToolButton>

namespace priorscope::ui {
namespace {

constexpr std::array factors{1.0 / 8, 1.0 / 4, 1.0 / 2, 1.0, 2.0, 4.0, 8.0, 16.0};
constexpr int sweepColumns = 4;
constexpr int shownSide = 264;
constexpr int detailSide = shownSide / 2;

/// A square around `centre`, with its corner on even pixels as a mosaic needs.
Area squareIn(const Shape& shape, QPoint centre, int side)
{
    const auto start = [&](int middle, int size) {
        return std::clamp(middle - (side / 2), 0, std::max(size - side, 0)) / 2 * 2;
    };
    return {start(centre.y(), shape.height), start(centre.x(), shape.width), std::min(side, shape.height),
            std::min(side, shape.width)};
}

} // namespace

SweepDialog::SweepDialog(std::shared_ptr<const Problem> problem, const RunSettings& settings,
                         const RestoreOptions& options, QPoint centre, QWidget* parent)
    : QDialog(parent)
{
    setWindowTitle(tr("Sweep λ"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* grid = new QGridLayout(this);
    grid->setSizeConstraint(QLayout::SetFixedSize);
    QLabel* note = plainLabel(tr("The middle of the view, at 200 %. Click the one that you like best."), "note");
    grid->addWidget(note, 0, 0, 1, sweepColumns);
    connect(&m_worker, &Worker::failed, note, &QLabel::setText);

    std::vector<QToolButton*> cells;
    for (const double factor : factors) {
        auto* cell = cells.emplace_back(new QToolButton);
        const std::optional<double> lambda =
            factor == 1 ? std::nullopt : std::optional(factor * settings.automaticLambda);
        QPixmap blank(shownSide, shownSide);
        blank.fill(Qt::transparent);
        cell->setIcon(blank);
        cell->setIconSize(blank.size());
        cell->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        cell->setText(lambda ? tr("λ %1").arg(figure(*lambda)) : tr("Automatic"));
        const auto index = static_cast<int>(cells.size()) - 1;
        grid->addWidget(cell, 1 + (index / sweepColumns), index % sweepColumns);
        connect(cell, &QToolButton::clicked, this, [this, lambda] {
            emit picked(lambda);
            accept();
        });
    }

    m_worker.submit(
        [this, cells, problem = std::move(problem), settings, options, centre](const std::stop_token& stop) {
            const Observation& whole = settings.observation;
            const int factor = enlargementOf(whole);
            const int margin = 16 + std::max(whole.kernel.height(), whole.kernel.width());
            const Area seen = squareIn(whole.image.shape(), centre / factor, (detailSide / factor) + (2 * margin));
            const Area restored = seen.scaled(factor);
            RestoreRequest request{crop(whole, seen), options};
            request.options.solver = settings.solver;
            for (std::size_t i = 0; i < cells.size() && !stop.stop_requested(); ++i) {
                request.options.lambda = factors.at(i) * settings.automaticLambda;
                const Image picture =
                    withChannels(m_restorer.restore(request, {}, stop).picture, problem->damaged.channels());
                const QString score =
                    problem->original.empty()
                        ? likenessText(removedBy(picture, crop(problem->damaged, restored), request.observation))
                        : tr("%1 dB").arg(psnr(picture, crop(problem->original, restored)), 0, 'f', 2);
                const Area detail = squareIn(picture.shape(), centre - QPoint(restored.left, restored.top), detailSide);
                const QImage shown = toQImage(problem->source.scale.render(crop(picture, detail)))
                                         .scaled(QSize(detail.width, detail.height) * 2);
                m_worker.deliver(stop, [cell = cells[i], shown, score] {
                    cell->setIcon(QPixmap::fromImage(shown));
                    cell->setText(cell->text() + " · " + score);
                });
            }
            return [] {};
        });
}

} // namespace priorscope::ui
