#include "ui/widgets/transport_bar.h"

#include "ui/theme.h"
#include "ui/widgets/form.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QSlider>
#include <QToolButton>

namespace priorscope::ui {
namespace {

using State = RunControl::State;

constexpr int watchableItem = 1;
constexpr int fullSpeedItem = 2;

} // namespace

TransportBar::TransportBar(RunControl& controller, QWidget* parent)
    : QFrame(parent), m_controller(controller), m_timeline(new QSlider(Qt::Horizontal)),
      m_position(plainLabel({}, "note")), m_pace(new QComboBox)
{
    setObjectName("transportBar");
    addActions();
    m_timeline->setObjectName("timeline");
    m_timeline->setToolTip(tr("Scrub back through the iterations"));
    m_timeline->setFocusPolicy(Qt::TabFocus);
    m_position->setFixedWidth(fontMetrics().horizontalAdvance(tr("Iteration 000 of 000")));
    m_timeline->setAccessibleName(tr("Timeline"));
    m_pace->setAccessibleName(tr("Pace"));
    m_pace->setObjectName("pace");
    m_pace->setToolTip(tr("Slows a quick solve down, so that it can be watched"));
    m_pace->addItem(tr("Slow"), 4.0);
    m_pace->addItem(tr("Steady"), 1.0);
    m_pace->addItem(tr("Full speed"), 0.0);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 8, 10, 8);
    for (QAction* action : {m_run, m_step, m_stop}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::NoFocus);
        if (action == m_run) {
            button->setProperty("role", "primary");
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            button->setFixedWidth(fontMetrics().horizontalAdvance(tr("Resume")) + 46);
        }
        row->addWidget(button);
    }
    row->addSpacing(6);
    row->addWidget(m_timeline, 1);
    row->addSpacing(4);
    row->addWidget(m_position);
    row->addWidget(new QLabel(tr("Pace")));
    row->addWidget(m_pace);

    connect(m_timeline, &QSlider::valueChanged, this, &TransportBar::scrubbed);
    connect(m_pace, &QComboBox::currentIndexChanged, this,
            [this] { m_controller.setSlowness(m_pace->currentData().toDouble()); });
    connect(&controller, &RunControl::stateChanged, this, &TransportBar::showState);
    connect(&Theme::instance(), &Theme::changed, this, &TransportBar::showState);
    setFullSpeed(false);
    showPosition(0, 0, 0);
    showState();
}

void TransportBar::addActions()
{
    m_run = addAction(tr("Run"), Qt::Key_Space, this, [this] {
        if (m_controller.state() == State::Running) {
            m_controller.pause();
        } else {
            m_controller.run();
            emit resumed();
        }
    });
    m_step = addAction(tr("Single step"), Qt::Key_N, this, [this] {
        m_controller.step();
        emit resumed();
    });
    m_stop = addAction(tr("Stop"), Qt::Key_Escape, &m_controller, &RunControl::stop);
    addAction(tr("Show the iteration before"), Qt::Key_BracketLeft, this,
              [this] { m_timeline->triggerAction(QSlider::SliderSingleStepSub); });
    addAction(tr("Show the iteration after"), Qt::Key_BracketRight, this,
              [this] { m_timeline->triggerAction(QSlider::SliderSingleStepAdd); });
    for (const auto& [action, name] : {std::pair{m_run, "run"}, {m_step, "step"}, {m_stop, "stop"}}) {
        action->setObjectName(name);
        action->setIconVisibleInMenu(false);
    }
}

void TransportBar::showPosition(int wanted, int shown, int last)
{
    const QSignalBlocker quiet(m_timeline);
    m_timeline->setMaximum(last);
    m_timeline->setValue(wanted);
    m_timeline->setEnabled(last > 0);
    m_position->setText(tr("%1 %2 of %3").arg(m_unit).arg(shown).arg(last));
}

void TransportBar::setFullSpeed(bool fullSpeed)
{
    m_pace->setCurrentIndex(fullSpeed ? fullSpeedItem : watchableItem);
}

void TransportBar::showState()
{
    const Theme& theme = Theme::instance();
    const State state = m_controller.state();
    const bool runnable = state != State::Empty && state != State::NeedsInput;
    const QString idleText = state == State::Paused ? tr("Resume") : tr("Run");
    m_run->setText(state == State::Running ? tr("Pause") : idleText);
    m_run->setIcon(theme.icon(state == State::Running ? "pause" : "run", Qt::white));
    m_step->setIcon(theme.icon("step", theme.colours().text));
    m_stop->setIcon(theme.icon("stop", theme.colours().text));
    m_run->setEnabled(runnable);
    m_step->setEnabled(runnable);
    m_stop->setEnabled(m_controller.isActive());
    for (QAction* action : {m_run, m_step, m_stop})
        action->setToolTip(tr("%1 (%2)").arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
}

} // namespace priorscope::ui
