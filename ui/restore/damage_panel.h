#pragma once

#include "ui/restore/problem.h"

#include <QWidget>

class QCheckBox;
class QComboBox;

namespace priorscope::ui {

class BlurControls;
class History;
class MaskTools;
class NoiseControls;
class NumberSlider;
class Segments;

/// What is wrong with the picture, or what to do to it.
class DamagePanel : public QWidget {
    Q_OBJECT
public:
    explicit DamagePanel(const History& history, QWidget* parent = nullptr);

    [[nodiscard]] DamageSettings settings() const;

    /// Gets ready for a new picture, without emitting edited(). A sample is there to be damaged, and the user's
    /// first own picture is taken to be noisy already; after that the user's choice stays.
    void prepareFor(const Source& source);
    /// Likewise without emitting edited().
    void display(const Source& source, const DamageSettings& settings);
    /// The next picture is taken to be the user's first.
    void forgetChoice() { m_ownPicture = false; }
    void showDiagnosis(const Observation& diagnosed);

    /// The diameter of what the mouse draws with on the picture, if it does.
    [[nodiscard]] std::optional<double> brush() const;
    [[nodiscard]] bool erases() const;
    void takeStroke(const QPolygonF& corners);

signals:
    void edited();
    /// The mask that display() was given has been painted.
    void repainted();
    void toolChanged();
    void failed(const QString& message);

private:
    void connectControls();
    void resetNumbers();
    void resetProbability();
    void showRelevantRows();
    [[nodiscard]] bool simulating() const;
    [[nodiscard]] bool masks() const;
    [[nodiscard]] bool pointsAtBead() const;
    [[nodiscard]] Task task() const;

    Segments* m_mode;
    QComboBox* m_task;
    QComboBox* m_missing;
    QComboBox* m_factor;
    QComboBox* m_pattern;
    NumberSlider* m_probability;
    QCheckBox* m_perChannel;
    QCheckBox* m_alsoMask;
    BlurControls* m_blur;
    NoiseControls* m_noise;
    MaskTools* m_mask;
    Image m_picture;
    double m_unit = 1;
    std::uint64_t m_seed = 0; ///< Only a workspace or a lesson sets another.
    bool m_ownPicture = false;
};

} // namespace priorscope::ui
