#pragma once

#include <QElapsedTimer>
#include <QTimer>

namespace priorscope::ui {

/// Measures the longest time for which the GUI thread has not answered.
class PauseMeter {
public:
    /// By default it starts when the window has been drawn for the first time.
    explicit PauseMeter(std::chrono::milliseconds delay = std::chrono::seconds(1))
    {
        m_tick.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_tick, &QTimer::timeout, &m_tick, [this] {
            if (m_sinceTick.isValid())
                m_longest = std::max(m_longest, m_sinceTick.elapsed());
            m_sinceTick.start();
            m_tick.setInterval(std::chrono::milliseconds(5));
        });
        m_tick.start(delay);
    }

    [[nodiscard]] qint64 longestMilliseconds() const { return m_longest; }

private:
    QTimer m_tick;
    QElapsedTimer m_sinceTick;
    qint64 m_longest = 0;
};

} // namespace priorscope::ui
