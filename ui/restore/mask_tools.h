#pragma once

#include "engine/pictures/masks.h"
#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QWidget>

class QPushButton;

namespace priorscope::ui {

class NumberSlider;
class Segments;

/// Marks what is missing: from a file, from transparency, by finding dust, and with a brush.
class MaskTools : public QWidget {
    Q_OBJECT
public:
    /// Its actions() are undo and redo.
    explicit MaskTools(QWidget* parent = nullptr);

    /// Starts again, with what is transparent. It emits no signal.
    void prepareFor(const Source& source);
    void applyTo(DamageSettings& settings) const;

    /// Its diameter, unless the mouse is to move the picture.
    [[nodiscard]] std::optional<double> brush() const;
    [[nodiscard]] bool erases() const;
    void addStroke(const QPolygonF& corners);
    /// A mask that does not fit the picture is refused, and the one before it stays.
    void openMask(const Path& file);

signals:
    void edited();
    void toolChanged();
    void failed(const QString& message);

private:
    /// Small, so that every step can be kept for undoing.
    struct Drawing {
        Image base;
        std::optional<double> dustSensitivity{};
        std::vector<BrushStroke> strokes{};
    };

    /// Only for the worker's thread.
    struct FoundDust {
        Image picture;
        double sensitivity = 0;
        Image mask;
    };

    void connectButtons();
    void change(const std::function<void(Drawing&)>& edit, bool amendsLast = false);
    void goTo(std::size_t step);
    void save();
    void showState();

    Segments* m_tool;
    NumberSlider* m_size;
    NumberSlider* m_sensitivity;
    QAction* m_undo;
    QAction* m_redo;
    Source m_source;
    std::vector<Drawing> m_steps{1};
    std::size_t m_step = 0;
    Drawing m_drawn; ///< What the mask was made from.
    Image m_mask;
    FoundDust m_dust;
    Worker m_files{Worker::Policy::Queue};
    Worker m_painter{Worker::Policy::Supersede};
};

} // namespace priorscope::ui
