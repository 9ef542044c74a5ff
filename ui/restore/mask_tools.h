#pragma once

#include "engine/pictures/masks.h"
#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QWidget>

class QPushButton;

namespace priorscope::ui {

class NumberSlider;
class History;
class Segments;

/// Marks what is missing: from a file, from transparency, by finding dust, and with a brush.
class MaskTools : public QWidget {
    Q_OBJECT
public:
    explicit MaskTools(const History& history, QWidget* parent = nullptr);

    /// Starts again, with what is transparent. It emits no signal.
    void prepareFor(const Source& source);
    /// Emits repainted() later, unless the drawing is only its base.
    void display(const std::shared_ptr<const MaskDrawing>& drawing);
    void applyTo(DamageSettings& settings) const;

    /// Its diameter, unless the mouse is to move the picture.
    [[nodiscard]] std::optional<double> brush() const;
    [[nodiscard]] bool erases() const;
    void addStroke(const QPolygonF& corners);
    /// A mask that does not fit the picture is refused, and the one before it stays.
    void openMask(const Path& file);

signals:
    void edited();
    void repainted();
    void toolChanged();
    void failed(const QString& message);

private:
    /// Only for the worker's thread.
    struct FoundDust {
        Image picture;
        double sensitivity = 0;
        Image mask;
    };

    void connectButtons(const History& history);
    void change(const std::function<void(MaskDrawing&)>& edit);
    void paint(void (MaskTools::*done)());
    void save();
    void showState();

    Segments* m_tool;
    NumberSlider* m_size;
    NumberSlider* m_sensitivity;

    Source m_source;
    std::shared_ptr<const MaskDrawing> m_wanted = std::make_shared<MaskDrawing>();
    std::shared_ptr<const MaskDrawing> m_drawn = m_wanted; ///< What the mask was made from.
    Image m_mask;
    FoundDust m_dust;
    Worker m_files{Worker::Policy::Queue};
    Worker m_painter{Worker::Policy::Supersede};
};

} // namespace priorscope::ui
