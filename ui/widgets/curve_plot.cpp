#include "ui/widgets/curve_plot.h"

#include "engine/formats/csv.h"
#include "ui/theme.h"
#include "ui/widgets/form.h"
#include "ui/widgets/pdf.h"

#include <qcustomplot.h>

#include <numeric>

namespace priorscope::ui {
namespace {

/// Each curve has three graphs: its band's two edges, and itself.
constexpr int graphsPerCurve = 3;

QCPGraph* graphOf(const QCustomPlot& plot, std::size_t curve, int part = graphsPerCurve - 1)
{
    return plot.graph((static_cast<int>(curve) * graphsPerCurve) + part);
}

/// Fixed at the left, so that plots above each other line up.
void fitMargins(const QCustomPlot& plot)
{
    plot.axisRect()->setAutoMargins(QCP::msBottom);
    plot.axisRect()->setMargins({plot.fontMetrics().horizontalAdvance("1000000"), 8, 8, 0});
}

} // namespace

CurvePlot::CurvePlot(const QString& title, const QStringList& curveNames, QWidget* parent)
    : QWidget(parent), m_plot(new QCustomPlot), m_emptyText(new QCPItemText(m_plot)), m_title(title),
      m_names(curveNames)
{
    m_plot->setAutoAddPlottableToLegend(false);
    auto* heading = new QHBoxLayout;
    auto* legend = new QHBoxLayout;
    heading->addWidget(plainLabel(title, "heading"), 1);
    for (qsizetype i = 0; i < curveNames.size(); ++i) {
        for (int part = 0; part < graphsPerCurve; ++part)
            m_plot->addGraph();
        m_values.push_back(plainLabel());
        (curveNames.size() == 1 ? heading : legend)->addWidget(m_values.back());
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 10, 12, 2);
    column->setSpacing(3);
    column->addLayout(heading);
    column->addLayout(legend);
    column->addWidget(m_plot, 1);

    const auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    m_plot->xAxis->setTicker(wholeNumbers);
    fitMargins(*m_plot);
    m_plot->setMinimumHeight(70);
    m_emptyText->position->setType(QCPItemPosition::ptAxisRectRatio);
    m_emptyText->position->setCoords(0.5, 0.5);
    m_emptyText->setText({});

    const auto pick = [this](const QMouseEvent* event) {
        const double x = m_plot->xAxis->pixelToCoord(event->position().x());
        emit(event->buttons() == Qt::LeftButton ? picked(x) : hovered(x));
    };
    connect(m_plot, &QCustomPlot::mousePress, this, pick);
    connect(m_plot, &QCustomPlot::mouseMove, this, pick);
    connect(&Theme::instance(), &Theme::changed, this, &CurvePlot::applyTheme);
    applyTheme();
}

void CurvePlot::setAxis(const QString& name, bool fractional)
{
    m_axis = name;
    m_fractional = fractional;
    if (fractional)
        m_plot->xAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
}

void CurvePlot::setTarget(double value)
{
    m_target = value;
}

void CurvePlot::setNumberFormat(char format, int precision, const QString& unit)
{
    m_format = format;
    m_precision = precision;
    m_unit = unit;
}

void CurvePlot::setEmptyText(const QString& text)
{
    m_emptyText->setText(text);
}

void CurvePlot::preferLogarithmic(double base)
{
    m_logBase = base;
}

void CurvePlot::applyTheme()
{
    const Colours& colours = Theme::instance().colours();
    paintWith(colours);
    for (std::size_t i = 0; i < m_values.size(); ++i)
        m_values[i]->setStyleSheet("color: " + colours.curves.at(i).name());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void CurvePlot::paintWith(const Colours& colours) const
{
    QFont small = font();
    small.setPixelSize(qRound(0.9 * QFontInfo(small).pixelSize()));
    m_plot->setBackground(colours.panel);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(axis == m_plot->xAxis ? QPen(colours.line) : QPen(Qt::NoPen));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(colours.muted);
        axis->setTickLabelFont(small);
        axis->grid()->setPen(colours.hover);
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    m_plot->xAxis->grid()->setVisible(false);
    m_emptyText->setColor(colours.muted);
    m_emptyText->setFont(font());
    for (std::size_t i = 0; i < m_values.size(); ++i) {
        QColor tint = colours.curves.at(i);
        graphOf(*m_plot, i)->setPen(QPen(tint, 1.8));
        tint.setAlpha(40);
        graphOf(*m_plot, i, 0)->setPen(Qt::NoPen);
        graphOf(*m_plot, i, 1)->setPen(Qt::NoPen);
        graphOf(*m_plot, i, 1)->setBrush(tint);
        graphOf(*m_plot, i, 1)->setChannelFillGraph(graphOf(*m_plot, i, 0));
    }
}

void CurvePlot::scaleAxes(double end)
{
    QVector<double> values;
    for (const Series& series : m_series) {
        for (const Curve& curve : {series.y, series.low, series.high})
            std::ranges::copy_if(curve, std::back_inserter(values), [](double value) { return std::isfinite(value); });
    }
    if (m_target && !values.isEmpty())
        values << *m_target;
    m_emptyText->setVisible(values.isEmpty());
    m_plot->yAxis->setVisible(!values.isEmpty());
    m_plot->xAxis->setRange(0, m_fractional ? end : std::max(5.0, end));
    if (values.isEmpty())
        return;

    const auto [low, high] = std::ranges::minmax(values);
    const bool logarithmic = m_logBase > 0 && low > 0 && high > low * m_logBase * m_logBase;
    QSharedPointer<QCPAxisTicker> ticker = QSharedPointer<QCPAxisTicker>::create();
    m_plot->yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (logarithmic) {
        const auto powers = QSharedPointer<QCPAxisTickerLog>::create();
        powers->setLogBase(m_logBase);
        ticker = powers;
        const double margin = std::pow(high / low, 0.08);
        m_plot->yAxis->setRange(low / margin, high * margin);
    } else {
        const double margin = high > low ? (high - low) * 0.08 : std::max(std::abs(high), 1.0) / 2;
        m_plot->yAxis->setRange(low - margin, high + margin);
    }
    ticker->setTickCount(4);
    m_plot->yAxis->setTicker(ticker);
    m_plot->yAxis->setNumberPrecision(6);
    m_plot->yAxis->setNumberFormat("gb");
}

QCPItemStraightLine* CurvePlot::addLine(QPointF from, QPointF to, const QPen& pen)
{
    auto* line = new QCPItemStraightLine(m_plot);
    line->point1->setCoords(from);
    line->point2->setCoords(to);
    line->setPen(pen);
    line->setAntialiased(false);
    return line;
}

void CurvePlot::display(const std::vector<Curve>& curves, int cursor, const std::vector<int>& marks)
{
    Curve iterations(curves.front().size());
    std::ranges::iota(iterations, 0);
    displayAgainst(iterations, static_cast<int>(iterations.size()) - 1, curves, cursor, marks);
}

void CurvePlot::displayAgainst(const Curve& iterations, int end, const std::vector<Curve>& curves, int cursor,
                               const std::vector<int>& marks)
{
    std::vector<Series> series;
    series.reserve(curves.size());
    for (const Curve& curve : curves)
        series.push_back({iterations, curve});
    draw(series, end, iterations.value(cursor), marks);
}

void CurvePlot::displaySeries(const std::vector<Series>& series, const QStringList& names, double end, double cursor)
{
    m_names.fill({});
    draw(series, end, cursor, {});
    for (qsizetype i = 0; i < names.size(); ++i)
        m_names[i] = names[i];
}

void CurvePlot::draw(const std::vector<Series>& series, double end, double cursor, const std::vector<int>& marks)
{
    constexpr qsizetype mostDots = 30;
    m_series = series;
    bool beforeEnd = false;
    for (std::size_t i = 0; i < m_values.size(); ++i) {
        const auto [x, y, low, high] = i < series.size() ? series[i] : Series();
        graphOf(*m_plot, i, 0)->setData(x.first(low.size()), low, true);
        graphOf(*m_plot, i, 1)->setData(x.first(high.size()), high, true);
        graphOf(*m_plot, i)->setData(x, y, true);
        graphOf(*m_plot, i)
            ->setScatterStyle({x.size() <= mostDots ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 3});
        const double value = y.value(std::ranges::upper_bound(x, cursor) - x.begin() - 1, qQNaN());
        const QString number = std::isnan(value) ? "–" : QString::number(value, m_format, m_precision) + m_unit;
        m_values[i]->setText((m_names[static_cast<qsizetype>(i)] + ' ' + number).trimmed());
        m_values[i]->setVisible(i < series.size());
        beforeEnd = beforeEnd || (!x.isEmpty() && cursor < x.back());
    }
    scaleAxes(end);

    const Colours& colours = Theme::instance().colours();
    for (QCPItemStraightLine* line : std::exchange(m_lines, {}))
        m_plot->removeItem(line);
    if (!m_emptyText->visible()) {
        for (const double mark : marks)
            m_lines.push_back(addLine({mark, 1}, {mark, 2}, QPen(colours.faint, 1, Qt::DotLine)));
        if (m_target)
            m_lines.push_back(addLine({0, *m_target}, {1, *m_target}, QPen(colours.muted, 1, Qt::DashLine)));
        if (beforeEnd)
            m_lines.push_back(addLine({cursor, 1}, {cursor, 2}, QPen(colours.muted)));
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

QByteArray CurvePlot::toPdf() const
{
    // On paper it needs the names that the window shows around it.
    paintWith(Theme::paper());
    m_plot->axisRect()->setAutoMargins(QCP::msAll);
    m_plot->xAxis->setLabel(m_axis);
    m_plot->yAxis->setLabel(m_title);
    // In the corner that the first curve's end is farther from.
    const double end = m_series.empty() ? 0 : m_series.front().y.value(m_series.front().y.size() - 1);
    const bool endsHigh = m_plot->yAxis->coordToPixel(end) < m_plot->axisRect()->center().y();
    m_plot->axisRect()->insetLayout()->setInsetAlignment(0,
                                                         Qt::AlignRight | (endsHigh ? Qt::AlignBottom : Qt::AlignTop));
    m_plot->legend->setVisible(true);
    m_plot->legend->setBorderPen(Qt::NoPen);
    m_plot->legend->setBrush(QColor(255, 255, 255, 200));
    for (std::size_t i = 0; i < m_series.size(); ++i) {
        graphOf(*m_plot, i)->setName(m_names[static_cast<qsizetype>(i)]);
        graphOf(*m_plot, i)->addToLegend();
    }

    const QByteArray document = paintPdf({560, 380}, [&](QPaintDevice& page) {
        QCPPainter painter(&page);
        painter.setMode(QCPPainter::pmVectorized);
        painter.setMode(QCPPainter::pmNoCaching);
        m_plot->toPainter(&painter, page.width(), page.height());
    });

    m_plot->legend->clearItems();
    m_plot->legend->setVisible(false);
    m_plot->xAxis->setLabel({});
    m_plot->yAxis->setLabel({});
    fitMargins(*m_plot);
    paintWith(Theme::instance().colours());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
    return document;
}

QByteArray CurvePlot::toCsv() const
{
    const auto cell = [](const QString& text) { return csvText(text.toStdString()); };
    const auto number = [](double value) { return std::isnan(value) ? std::string() : fmt::format("{:.9g}", value); };
    std::string table = fmt::format("curve,{},{},lowest,highest\n", cell(m_axis), cell(m_title));
    for (qsizetype curve = 0; const auto& [x, y, low, high] : m_series) {
        for (qsizetype i = 0; i < x.size(); ++i)
            table += fmt::format("{},{},{},{},{}\n", cell(m_names[curve]), number(x[i]), number(y[i]),
                                 number(low.value(i, qQNaN())), number(high.value(i, qQNaN())));
        ++curve;
    }
    // The byte-order mark makes spreadsheets read the Greek letters as UTF-8.
    return "\xEF\xBB\xBF" + QByteArray::fromStdString(table);
}

} // namespace priorscope::ui
