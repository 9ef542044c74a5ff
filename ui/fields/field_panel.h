#pragma once

#include "engine/priors/prior_info.h"
#include "ui/fields/field_job.h"
#include "ui/jobs/worker.h"

class QComboBox;
class QPushButton;
class QToolButton;

namespace priorscope::ui {

class NumberSlider;

/// The files and the settings of a depth map, or of a flow.
class FieldPanel : public QWidget {
    Q_OBJECT
public:
    explicit FieldPanel(Use use, QWidget* parent = nullptr);

    [[nodiscard]] FieldSettings settings() const;
    /// Emits edited().
    void display(const FieldSettings& settings);
    /// What the user still has to supply, or nothing.
    [[nodiscard]] QString missingInput() const;

    /// A map and its guide, or frames and a .flo to start from.
    void open(const std::vector<Path>& files);
    /// Asks for the file that is needed next.
    void browse();
    /// Adds the models that have been trained since.
    void listModels();
    void chooseModel(const std::string& nameOrPath);
    void showEstimatedSigma(double sigma);

signals:
    void edited();

private:
    struct Slot {
        Path FieldSettings::* file;
        QString title;
        QString whenEmpty;
        QString filter;
        QPushButton* button = nullptr;
        QToolButton* clear = nullptr;
    };

    QWidget* buildRow(Slot& slot);
    void browseFor(const Slot& slot);
    void take(Path FieldSettings::* file, const Path& path);
    void pickMethod(int index);
    void refresh();

    FieldSettings m_settings;
    std::vector<Slot> m_slots;
    QPushButton* m_sample;
    QComboBox* m_method;
    NumberSlider* m_sigma;
    NumberSlider* m_lambda;
    Worker m_lister{Worker::Policy::Supersede};
};

} // namespace priorscope::ui
