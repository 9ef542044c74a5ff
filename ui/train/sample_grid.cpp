#include "ui/train/sample_grid.h"

#include "ui/theme.h"
#include "ui/viewer/display_image.h"

#include <QMouseEvent>
#include <QPainter>

namespace priorscope::ui {
namespace {

constexpr int tileGap = 3;
constexpr int gridMargin = 14;
constexpr int dataGap = 10;
/// Room is kept for a run's usual snapshots, so that the tiles do not shrink as they arrive.
constexpr int leastColumns = 12;

} // namespace

SampleGrid::SampleGrid(QWidget* parent) : QWidget(parent)
{
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Samples against updates"));
    setMinimumHeight(200);
    connect(&Theme::instance(), &Theme::changed, this, qOverload<>(&QWidget::update));
    display(nullptr);
}

SampleGrid::Column SampleGrid::makeColumn(const QString& label, std::optional<int> snapshot,
                                          const std::vector<Image>& images) const
{
    Column column{label, snapshot, images.front(), {}};
    const auto drawn =
        std::ranges::find_if(m_columns, [&](const Column& old) { return old.first.isSame(column.first); });
    if (drawn != m_columns.end()) {
        column.tiles = drawn->tiles;
    } else {
        for (const Image& image : images)
            column.tiles.push_back(toQImage(renderPicture(image)));
    }
    return column;
}

void SampleGrid::display(const Job* job)
{
    std::vector<Column> columns;
    if (job != nullptr && job->newest) {
        columns.push_back(makeColumn(tr("Start"), {}, job->newest->originals));
        for (const auto& [step, view] : job->snapshots)
            columns.push_back(makeColumn(QString::number(step), step, view.samples));
        if (!job->snapshots.contains(job->newest->step))
            columns.push_back(makeColumn(QString::number(job->newest->step), {}, job->newest->samples));
    }
    m_columns = std::move(columns);
    m_emptyText = job == nullptr ? tr("Choose a preset and press Train.\nThe prior's samples appear here as it learns.")
                                 : tr("The samples appear once the job has started.");
    if (m_chosen && (job == nullptr || !job->snapshots.contains(*m_chosen)))
        choose(std::nullopt);
    update();
}

void SampleGrid::choose(std::optional<int> step)
{
    if (std::exchange(m_chosen, step) != step)
        emit chosenChanged();
    update();
}

QRect SampleGrid::tileRect(std::size_t column, std::size_t row) const
{
    const int columns = std::max(static_cast<int>(m_columns.size()), leastColumns);
    const auto rows = static_cast<int>(m_columns.front().tiles.size());
    const int labels = fontMetrics().height() + 8;
    const int pitch = std::max(
        std::min((width() - (2 * gridMargin) - dataGap) / columns, (height() - (2 * gridMargin) - labels) / rows),
        tileGap + 1);
    const int left = (width() - (pitch * columns) - dataGap + tileGap) / 2;
    const int top = (height() - (pitch * rows) - labels) / 2;
    return {left + (pitch * static_cast<int>(column)) + (column > 0 ? dataGap : 0),
            top + (pitch * static_cast<int>(row)), pitch - tileGap, pitch - tileGap};
}

void SampleGrid::paintEvent(QPaintEvent* /*event*/)
{
    const Colours& colours = Theme::instance().colours();
    QPainter painter(this);
    painter.fillRect(rect(), colours.canvas);
    painter.setPen(colours.muted);
    if (m_columns.empty())
        painter.drawText(rect(), Qt::AlignCenter, m_emptyText);

    for (std::size_t index = 0; index < m_columns.size(); ++index) {
        const Column& column = m_columns[index];
        QRect outline;
        for (std::size_t row = 0; row < column.tiles.size(); ++row) {
            const QRect tile = tileRect(index, row);
            // Square pixels look uneven unless each is several screen pixels wide.
            painter.setRenderHint(QPainter::SmoothPixmapTransform,
                                  tile.width() * devicePixelRatio() < 3 * column.tiles[row].width());
            painter.drawImage(tile, column.tiles[row]);
            outline |= tile;
        }
        const bool chosen = m_chosen ? column.snapshot == m_chosen : index + 1 == m_columns.size();
        painter.setPen(chosen ? QPen(colours.accent, 2) : QPen(colours.muted));
        if (chosen)
            painter.drawRect(outline.adjusted(-1, -1, 1, 1));
        painter.drawText(QRect(outline.left() - gridMargin, outline.bottom() + 7, outline.width() + (2 * gridMargin),
                               fontMetrics().height()),
                         Qt::AlignCenter, column.label);
    }
}

void SampleGrid::mousePressEvent(QMouseEvent* event)
{
    std::optional<int> step;
    for (std::size_t index = 0; index < m_columns.size(); ++index) {
        const QRect tile = tileRect(index, 0);
        if (event->position().x() >= tile.left() && event->position().x() <= tile.right() + tileGap)
            step = m_columns[index].snapshot;
    }
    choose(step == m_chosen ? std::nullopt : step);
}

void SampleGrid::keyPressEvent(QKeyEvent* event)
{
    const bool earlier = event->key() == Qt::Key_Left;
    if (m_columns.size() < 2 || (!earlier && event->key() != Qt::Key_Right)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const std::ptrdiff_t last = std::ssize(m_columns) - 1;
    const std::ptrdiff_t from =
        m_chosen ? std::ranges::find(m_columns, m_chosen, &Column::snapshot) - m_columns.begin() : last;
    const std::ptrdiff_t to = std::max<std::ptrdiff_t>(from + (earlier ? -1 : 1), 1);
    choose(to >= last ? std::nullopt : m_columns[static_cast<std::size_t>(to)].snapshot);
}

} // namespace priorscope::ui
