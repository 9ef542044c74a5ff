#pragma once

#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QPushButton;

namespace priorscope::ui {

class NumberSlider;
class Segments;

/// What is wrong with the picture, or what to do to it.
class DamagePanel : public QWidget {
    Q_OBJECT
public:
    explicit DamagePanel(QWidget* parent = nullptr);

    [[nodiscard]] DamageSettings settings() const;

    /// Gets ready for a new picture, without emitting edited(). A sample is there to be damaged, and the user's
    /// first own picture is taken to be noisy already; after that the user's choice stays.
    void prepareFor(const Source& source);
    void showEstimatedSigma(double sigma);

    /// A mask or kernel that does not fit the picture is refused, and the one before it stays.
    void openMask(const Path& file);
    void openKernel(const Path& file);

signals:
    void edited();
    void failed(const QString& message);

private:
    struct FileInput {
        Image image;
        QString name;
    };

    void buildLayout();
    void connectControls();
    void openInput(const Path& file, Task task);
    void resetNumbers();
    void resetProbability();
    void showRelevantRows();
    [[nodiscard]] bool simulating() const;
    [[nodiscard]] Task task() const;

    Segments* m_mode;
    QComboBox* m_task;
    QComboBox* m_missing;
    QComboBox* m_blur;
    QComboBox* m_boundary;
    QComboBox* m_factor;
    QComboBox* m_pattern;
    QPushButton* m_file;
    NumberSlider* m_probability;
    NumberSlider* m_blurSize;
    NumberSlider* m_sigma;
    QCheckBox* m_perChannel;
    Image m_picture;
    bool m_ownPicture = false;
    FileInput m_mask;
    FileInput m_kernel;
    Worker m_worker{Worker::Policy::Supersede};
};

} // namespace priorscope::ui
