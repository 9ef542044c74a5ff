#include "ui/train/train_plots.h"

#include "ui/viewer/display_image.h"
#include "ui/widgets/curve_plot.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QPainter>

namespace priorscope::ui {
namespace {

using Field = std::optional<double> (*)(const TrainRecord&);

/// Averages neighbouring updates, which are noisy, and may be millions.
void plot(CurvePlot& target, const Job* job, std::optional<int> step, const std::vector<Field>& fields)
{
    constexpr int mostPoints = 120;
    CurvePlot::Curve steps;
    std::vector<CurvePlot::Curve> curves(fields.size());
    const int last = job != nullptr ? job->steps() : 0;
    const int width = 1 + (last / mostPoints);
    int count = 0;
    for (const TrainRecord& record : job != nullptr ? std::span(job->history) : std::span<const TrainRecord>()) {
        if (!fields.front()(record))
            continue;
        if (steps.isEmpty() || (record.step - 1) / width != (static_cast<int>(steps.back()) - 1) / width) {
            count = 0;
            steps << 0;
            for (CurvePlot::Curve& curve : curves)
                curve << 0;
        }
        ++count;
        steps.back() = record.step;
        for (std::size_t i = 0; i < fields.size(); ++i)
            curves[i].back() += (fields[i](record).value_or(qQNaN()) - curves[i].back()) / count;
    }
    const auto cursor = step ? std::ranges::lower_bound(steps, *step) - steps.begin() : steps.size();
    target.displayAgainst(steps, last, curves, static_cast<int>(std::min<qsizetype>(cursor, steps.size() - 1)));
}

/// With zero as mid-grey.
QPixmap filterSheet(const std::vector<Image>& filters, int width, double pixelRatio)
{
    constexpr int gap = 3;
    const int columns = std::max(8, static_cast<int>(std::ceil(std::sqrt(2.0 * static_cast<double>(filters.size())))));
    const int rows = std::max((static_cast<int>(filters.size()) + columns - 1) / columns, 4);
    const int pitch = ((((width + gap) / columns) - gap) / 3 * 3) + gap;
    QPixmap sheet(QSize((pitch * columns) - gap, (pitch * rows) - gap) * pixelRatio);
    sheet.setDevicePixelRatio(pixelRatio);
    sheet.fill(Qt::transparent);
    QPainter painter(&sheet);
    for (int index = 0; const Image& filter : filters) {
        painter.drawImage(QRect(index % columns * pitch, index / columns * pitch, pitch - gap, pitch - gap),
                          toQImage(renderPicture(filter, {-1, 1})));
        ++index;
    }
    return sheet;
}

} // namespace

TrainPlots::TrainPlots(QWidget* parent)
    : QFrame(parent), m_energies(new CurvePlot(tr("Energy R of a patch"), {tr("Data"), tr("Samples")})),
      m_loss(new CurvePlot(tr("Loss"), {""})), m_validation(new CurvePlot(tr("Validation"), {""})),
      m_filters(new QLabel)
{
    setObjectName("plots");
    setFixedWidth(fontMetrics().height() * 18);
    m_energies->preferLogarithmic(10);
    m_energies->setToolTip(tr("Training lowers R at the data and raises it at the samples, so the two stay close\n"
                              "while all is well. Under the energy loss, the second curve is R of uniform noise."));
    m_loss->preferLogarithmic(2);
    m_loss->setToolTip(tr("The squared error of denoising, as a share of the noise's variance."));
    m_validation->setNumberFormat('f', 2, tr(" dB"));
    m_validation->setToolTip(tr("PSNR of denoising patches that are held out from training. For depth and flow it is "
                                "the gain over the input. Higher is better."));
    m_filters->setAlignment(Qt::AlignCenter);
    auto* filters = new QWidget;
    startSection(filters, tr("First-layer filters"))->addWidget(m_filters);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(1, 0, 0, 0);
    column->setSpacing(0);
    for (CurvePlot* curves : {m_energies, m_loss, m_validation})
        column->addWidget(curves, 1);
    column->addWidget(filters);
    display(nullptr, {});
}

void TrainPlots::display(const Job* job, std::optional<int> step)
{
    const bool sampled = job == nullptr || job->history.empty() || job->history.front().dataEnergy;
    m_energies->setVisible(sampled);
    m_loss->setVisible(!sampled);
    if (sampled)
        plot(*m_energies, job, step,
             {[](const TrainRecord& record) { return record.dataEnergy; },
              [](const TrainRecord& record) { return record.sampleEnergy; }});
    else
        plot(*m_loss, job, step, {[](const TrainRecord& record) { return std::optional(record.loss); }});
    plot(*m_validation, job, step, {[](const TrainRecord& record) { return record.validationPsnr; }});

    std::vector<Image> filters;
    if (job != nullptr && job->newest)
        filters = step && job->snapshots.contains(*step) ? job->snapshots.at(*step).filters : job->newest->filters;
    m_filters->setPixmap(filterSheet(filters, width() - 30, devicePixelRatio()));
}

} // namespace priorscope::ui
