#include "ui/fields/field_plots.h"

#include "engine/fields/field_rendering.h"
#include "ui/widgets/curve_plot.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QPainter>

namespace priorscope::ui {
namespace {

/// A depth, or the length of a flow's vector, at each pixel's distance along the line. Unknown ones leave gaps.
CurvePlot::Curve profileOf(const Image& field, const QLineF& line)
{
    constexpr double unknownBeyond = 1e9;
    const int last = std::max(qRound(line.length()), 1);
    CurvePlot::Curve values(last + 1, qQNaN());
    for (int index = 0; index <= last && !field.empty(); ++index) {
        const QPointF point = line.pointAt(1.0 * index / last);
        const int x = std::clamp(static_cast<int>(point.x()), 0, field.width() - 1);
        const int y = std::clamp(static_cast<int>(point.y()), 0, field.height() - 1);
        const bool flow = field.channels() == 2;
        const double value = flow ? std::hypot(field.at(0, y, x), field.at(1, y, x)) : field.at(0, y, x);
        if (flow ? value < unknownBeyond : value != 0)
            values[index] = value;
    }
    return values;
}

QPixmap roundWheel(int side, double pixelRatio)
{
    const int pixels = qRound(side * pixelRatio);
    QPixmap disc(pixels, pixels);
    disc.fill(Qt::transparent);
    QPainter painter(&disc);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(toQImage(renderPicture(wheelLegend(pixels))));
    painter.drawEllipse(disc.rect());
    painter.end();
    disc.setDevicePixelRatio(pixelRatio);
    return disc;
}

} // namespace

FieldPlots::FieldPlots(QWidget* parent)
    : QFrame(parent), m_profile(new CurvePlot(tr("Profile along the line"), {tr("Input"), tr("Refined"), tr("Truth")})),
      m_errors(new CurvePlot(tr("Error at each step"), {QString()})), m_key(new QWidget),
      m_reach(plainLabel({}, "note"))
{
    setObjectName("plots");
    setFixedWidth(fontMetrics().height() * 21);
    m_profile->setObjectName("profile");
    m_profile->setToolTip(
        tr("The depth, or the flow's length. Drag an end of the line, or draw another with Shift held."));
    m_profile->setAxis(tr("Pixels"), false);
    m_errors->setToolTip(tr("A depth map's RMS error where it had readings, or a flow's mean end-point error"));
    m_errors->setAxis(tr("Step"), false);
    m_errors->setEmptyText(tr("Open the truth to see it."));

    auto* wheel = new QLabel;
    wheel->setPixmap(roundWheel(fontMetrics().height() * 6, devicePixelRatio()));
    m_reach->setWordWrap(true);
    auto* row = new QHBoxLayout;
    row->setSpacing(14);
    row->addWidget(wheel);
    row->addWidget(m_reach, 1);
    startSection(m_key, tr("Colour wheel"))->addLayout(row);
    m_key->hide();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(1, 0, 0, 6);
    column->setSpacing(0);
    column->addWidget(m_profile, 3);
    column->addWidget(m_errors, 2);
    column->addWidget(m_key);
}

void FieldPlots::clear()
{
    m_profile->display({CurvePlot::Curve()}, 0, {});
    m_errors->display({CurvePlot::Curve()}, 0, {});
    m_key->hide();
}

void FieldPlots::display(const FieldJob& job, int step, const QLineF& line)
{
    const CurvePlot::Curve refined = profileOf(job.field(step), line);
    m_profile->display({profileOf(job.field(0), line), refined, profileOf(job.truth(), line)},
                       static_cast<int>(refined.size()) - 1, {});
    m_errors->display({CurvePlot::Curve(job.errors().begin(), job.errors().end())}, step, {});
    m_key->setVisible(job.settings().use == Use::Flow);
    m_reach->setText(
        tr("The hue is the direction. White stands still, and the rim is %1 pixels or more.").arg(figure(job.reach())));
}

} // namespace priorscope::ui
