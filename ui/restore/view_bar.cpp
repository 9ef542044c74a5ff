#include "ui/restore/view_bar.h"

#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace priorscope::ui {
namespace {

QStringList layerNames(const QString& pattern)
{
    QStringList names;
    for (const Layer layer : allLayers)
        names << pattern.arg(layerTitle(layer));
    return names;
}

} // namespace

ViewBar::ViewBar(Viewer& viewer, QWidget* parent)
    : QFrame(parent), m_layer(new Segments(layerNames("%1"))),
      m_arrangement(new Segments({tr("Single"), tr("Wipe"), tr("Side by side")})), m_other(new QComboBox)
{
    setObjectName("viewBar");
    m_layer->setObjectName("layer");
    m_layer->setCurrent(static_cast<int>(Layer::Current));
    m_arrangement->setObjectName("arrangement");
    m_other->addItems(layerNames(tr("with %1")));
    m_other->setCurrentIndex(static_cast<int>(Layer::Degraded));
    m_other->setAccessibleName(tr("The other layer"));
    m_other->setToolTip(tr("The layer on the left of a comparison"));
    auto* zoom = new QToolButton;
    zoom->setToolTip(tr("Fit the picture in the window (F)"));
    zoom->setAccessibleName(tr("Fit"));
    zoom->setFocusPolicy(Qt::NoFocus);
    zoom->setFixedWidth(fontMetrics().horizontalAdvance("0000 %") + 16);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 7, 10, 7);
    row->addWidget(m_layer);
    row->addStretch();
    row->addWidget(m_arrangement);
    row->addWidget(m_other);
    row->addWidget(zoom);

    connect(zoom, &QToolButton::clicked, &viewer, &Viewer::fit);
    connect(&viewer, &Viewer::zoomChanged, zoom,
            [zoom](double factor) { zoom->setText(tr("%1 %").arg(qRound(100 * factor))); });
    connect(m_layer, &Segments::changed, this, &ViewBar::layersChanged);
    connect(m_other, &QComboBox::currentIndexChanged, this, &ViewBar::layersChanged);
    connect(m_arrangement, &Segments::changed, &viewer, [this, &viewer](int index) {
        viewer.setArrangement(static_cast<Arrangement>(index));
        m_other->setEnabled(otherLayer().has_value());
        emit layersChanged();
    });
    m_arrangement->setCurrent(static_cast<int>(Arrangement::Wipe));
    setOriginalAvailable(true);
    addActions(viewer);
}

void ViewBar::addActions(Viewer& viewer)
{
    constexpr double zoomStep = 1.5;
    const auto addChoice = [this](QAbstractButton* button, const QKeySequence& key, const QString& explanation) {
        addAction(button->text(), key, button, &QAbstractButton::click);
        button->setToolTip(tr("%1 (%2)").arg(explanation, key.toString(QKeySequence::NativeText)));
    };
    const auto addSeparator = [this] { addAction(QString())->setSeparator(true); };
    for (const Layer layer : allLayers) {
        const int index = static_cast<int>(layer);
        addChoice(m_layer->button(index), QKeySequence(QString::number(index + 1)), explanationOf(layer));
    }
    addSeparator();
    addChoice(m_arrangement->button(0), Qt::Key_O, tr("One layer"));
    addChoice(m_arrangement->button(1), Qt::Key_W, tr("Two layers, with a divider to drag"));
    addChoice(m_arrangement->button(2), Qt::Key_S, tr("Two layers next to each other"));
    addSeparator();
    addAction(tr("Zoom in"), &viewer, [&viewer] {
        viewer.zoomBy(zoomStep);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addAction(tr("Zoom out"), Qt::Key_Minus, &viewer, [&viewer] { viewer.zoomBy(1 / zoomStep); });
    addAction(tr("Fit"), Qt::Key_F, &viewer, &Viewer::fit);
    addAction(tr("Actual size"), Qt::CTRL | Qt::Key_0, &viewer, &Viewer::showActualSize);
}

Layer ViewBar::shownLayer() const
{
    return static_cast<Layer>(m_layer->current());
}

std::optional<Layer> ViewBar::otherLayer() const
{
    if (static_cast<Arrangement>(m_arrangement->current()) == Arrangement::Single)
        return std::nullopt;
    return static_cast<Layer>(m_other->currentIndex());
}

void ViewBar::setOriginalAvailable(bool available)
{
    const QSignalBlocker quiet(this);
    for (const Layer layer : allLayers) {
        const int index = static_cast<int>(layer);
        const bool enabled = isOffered(layer, available);
        m_layer->button(index)->setEnabled(enabled);
        m_layer->button(index)->setVisible(enabled);
        offerItem(m_other, index, enabled);
        if (!enabled && m_layer->current() == index)
            m_layer->setCurrent(static_cast<int>(Layer::Current));
        if (!enabled && m_other->currentIndex() == index)
            m_other->setCurrentIndex(static_cast<int>(Layer::Degraded));
    }
}

} // namespace priorscope::ui
