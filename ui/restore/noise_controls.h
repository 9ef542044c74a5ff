#pragma once

#include "engine/restore/observation.h"

#include <QWidget>

class QComboBox;

namespace priorscope::ui {

class NumberSlider;

/// The kind of noise and its numbers.
class NoiseControls : public QWidget {
    Q_OBJECT
public:
    explicit NoiseControls(QWidget* parent = nullptr);

    /// Goes back to the defaults, without emitting edited(). `unit` is from the picture's black to its white.
    void prepareFor(Task task, bool simulating, double unit);
    /// Likewise without a signal.
    void setTo(const Observation& kind);
    /// Shows what the automatic values came to.
    void showDiagnosis(const Observation& diagnosed);
    void applyTo(Observation& kind) const;

signals:
    void edited();

private:
    [[nodiscard]] std::optional<NoiseModel> chosen() const;
    void resetNumbers();
    void showRelevantRows();

    QComboBox* m_kind;
    NumberSlider* m_sigma;
    NumberSlider* m_peak;
    Task m_task = Task::Denoise;
    bool m_simulating = true;
    double m_unit = 1;
    Observation m_found; ///< Only its noise.
};

} // namespace priorscope::ui
