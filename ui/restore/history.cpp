#include "ui/restore/history.h"

#include <set>

namespace priorscope::ui {
namespace {

bool differOnlyInNumbers(const History::Step& a, const History::Step& b)
{
    const auto choices = [](const History::Step& step) {
        const DamageSettings& damage = step.damage;
        const MaskDrawing none;
        const MaskDrawing& drawing = damage.drawing ? *damage.drawing : none;
        const bool handMade = damage.kernelOrigin >= KernelOrigin::File;
        return std::tuple{step.source.input.stack.get(),
                          damage.simulate,
                          damage.kind.task,
                          damage.kernelOrigin,
                          handMade ? damage.kernelDrawing.values().data() : nullptr,
                          drawing.base.values().data(),
                          drawing.strokes.size(),
                          drawing.dustSensitivity.has_value(),
                          step.options.prior.name,
                          step.options.solver};
    };
    return choices(a) == choices(b);
}

} // namespace

History::History(QObject* parent)
    : QObject(parent), m_undo(new QAction(tr("&Undo"), this)), m_redo(new QAction(tr("&Redo"), this))
{
    m_undo->setShortcut(QKeySequence::Undo);
    m_redo->setShortcuts({QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_Z), QKeySequence(Qt::CTRL | Qt::Key_Y)});
    connect(m_undo, &QAction::triggered, this, [this] { goTo(m_current - 1); });
    connect(m_redo, &QAction::triggered, this, [this] { goTo(m_current + 1); });
    showState();
}

void History::clear()
{
    m_steps.clear();
    m_current = 0;
    m_sinceNumbers.invalidate();
    showState();
}

void History::record(Step step)
{
    constexpr qint64 dragMilliseconds = 700;
    constexpr std::size_t mostSteps = 500;
    constexpr std::size_t mostPictures = 3;

    step.damage.kind.mask = {};
    const bool numbers = !m_steps.empty() && differOnlyInNumbers(m_steps[m_current], step);
    const bool amends = numbers && m_sinceNumbers.isValid() && !m_sinceNumbers.hasExpired(dragMilliseconds);
    m_steps.resize(std::min(m_steps.size(), amends ? m_current : m_current + 1));
    m_steps.push_back(std::move(step));
    if (numbers)
        m_sinceNumbers.start();
    else
        m_sinceNumbers.invalidate();

    std::set<const Stack*> pictures;
    for (const Step& kept : m_steps)
        pictures.insert(kept.source.input.stack.get());
    if (pictures.size() > mostPictures)
        std::erase_if(m_steps, [oldest = m_steps.front().source.input.stack](const Step& kept) {
            return kept.source.input.stack == oldest;
        });
    if (m_steps.size() > mostSteps)
        m_steps.pop_front();
    m_current = m_steps.size() - 1;
    showState();
}

void History::goTo(std::size_t index)
{
    if (index >= m_steps.size())
        return;
    m_current = index;
    m_sinceNumbers.invalidate();
    showState();
    emit returnedTo(m_steps[index]);
}

void History::showState()
{
    m_undo->setEnabled(m_current > 0);
    m_redo->setEnabled(m_current + 1 < m_steps.size());
}

} // namespace priorscope::ui
