#pragma once

#include "engine/analysis/analysis.h"
#include "engine/restore/restorer.h"
#include "ui/analyse/analysis_controller.h"
#include "ui/analyse/region_picker.h"
#include "ui/widgets/number_slider.h"

#include <mutex>

class QBoxLayout;
class QComboBox;

namespace priorscope::ui {

/// What the workspace gives every view.
struct Inputs {
    Specimens specimens;
    std::optional<double> scale;
    std::uint64_t seed = 0;
    bool forObjects = false; ///< The first prior is for small objects, not scenes.
    bool anyStructured = false;
    int priorCount = 1;

    /// With the channels of `picture` if it can be, and with its own if there is no picture.
    [[nodiscard]] Subject open(const PriorChoice& prior, const Image& picture,
                               Precision precision = Precision::Auto) const;
};

struct PlotInfo {
    QString title;
    QString help;
    bool logarithmic = false;
    std::optional<double> target{};
    QString whenEmpty{};
};

struct ViewInfo {
    QString title;
    QString explanation; ///< What it shows, and how to read it.
    QString unit;        ///< What a step is called.
    std::vector<PlotInfo> plots;
    QString fractionalAxis{}; ///< The name of the plots' axis, if that goes from 0 to 1 and does not count steps.
    bool usesScale = true;
};

/// One analysis in the workspace. The widget is its settings.
class View : public QWidget {
    Q_OBJECT
public:
    [[nodiscard]] const ViewInfo& info() const { return m_info; }
    /// Whether, as it is set, it needs the workspace's picture.
    [[nodiscard]] virtual bool usesPicture() const { return true; }
    /// Empty if there is nothing to run; missingInput() then says why.
    [[nodiscard]] virtual Recipe prepare(const Inputs& inputs) = 0;
    [[nodiscard]] virtual QString missingInput() const { return {}; }
    virtual void touch(QPointF /*position*/, bool /*first*/) {}

signals:
    /// The run must start again.
    void edited();
    /// The running experiments have been given something new. See AnalysisController::wake().
    void adjusted(bool resume);

protected:
    explicit View(ViewInfo info);

    void add(QWidget* row);
    // Each emits edited() when the user changes it.
    QComboBox* addChoice(const QString& objectName, const QString& label, const QString& help, const QStringList& items,
                         int current = 0);
    NumberSlider* addNumber(const QString& objectName, const QString& label, const QString& help,
                            const NumberSlider::Scale& scale, double value);

private:
    ViewInfo m_info;
    QBoxLayout* m_column;
};

/// A value that the window sets while experiments run.
template <class T> class Live {
public:
    void set(T value)
    {
        const std::scoped_lock lock(m_mutex);
        m_value = std::move(value);
        ++m_revision;
    }

    [[nodiscard]] T get() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_value;
    }

    /// The value, if it was set since the call that left `seen`. Start that at 0.
    [[nodiscard]] std::optional<T> news(int& seen) const
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(seen, m_revision) == m_revision ? std::nullopt : std::optional(m_value);
    }

private:
    mutable std::mutex m_mutex;
    T m_value{};
    int m_revision = 0;
};

/// An experiment that advances `analysis`, and shows what `draw` makes of its state.
template <class Engine> Experiment experimentOn(const std::shared_ptr<Engine>& analysis, auto draw)
{
    return {[analysis] { return analysis->advance(); },
            [analysis, draw = std::move(draw)]() mutable {
                Exhibit exhibit = draw(analysis->state());
                exhibit.caveat = QString::fromStdString(analysis->caveat());
                return exhibit;
            }};
}

} // namespace priorscope::ui
