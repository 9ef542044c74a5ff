#pragma once

#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace priorscope::ui {

class History;
class KernelPad;
class NumberSlider;

/// Where a blur's kernel comes from.
class BlurControls : public QWidget {
    Q_OBJECT
public:
    explicit BlurControls(const History& history, QWidget* parent = nullptr);

    // None of these emits edited().
    void setTo(const DamageSettings& settings);
    void prepareFor(const Image& picture, bool simulating);
    void showEstimate(const Image& kernel);

    void applyTo(DamageSettings& settings) const;
    /// The diameter of the ring with which to point at a bead, while one is wanted.
    [[nodiscard]] std::optional<double> pointer() const;

    /// A kernel that does not fit the picture is refused, and the one before it stays.
    void openKernel(const Path& file);
    void markBead(QPoint pixel);

signals:
    void edited();
    void failed(const QString& message);

private:
    [[nodiscard]] KernelOrigin origin() const;
    [[nodiscard]] bool estimates() const { return origin() == KernelOrigin::Shake && !m_simulating; }
    [[nodiscard]] int size() const;
    void connectControls();
    void changeOrigin();
    void takeNumbers();
    void take(KernelOrigin origin, const Image& kernel);

    void save();
    void display();

    QComboBox* m_origin;
    QComboBox* m_boundary;
    QPushButton* m_file;
    NumberSlider* m_size;
    NumberSlider* m_angle;
    KernelPad* m_pad;

    QPushButton* m_save;
    Image m_picture;
    bool m_simulating = true;
    Image m_drawing; ///< What the pad shows.
    Image m_kernel;  ///< The same as a kernel, unless it is black.
    std::optional<QPoint> m_bead;

    Worker m_worker{Worker::Policy::Supersede};
    Worker m_saving{Worker::Policy::Queue};
};

} // namespace priorscope::ui
