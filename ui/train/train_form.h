#pragma once

#include "engine/data/dataset.h"
#include "ui/jobs/worker.h"
#include "ui/train/job.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace priorscope::ui {

class DataPicker;
class OptionRows;

/// The sidebar that describes a new job, and says how long it would take.
class TrainForm : public QWidget {
    Q_OBJECT
public:
    explicit TrainForm(QWidget* parent = nullptr);

    [[nodiscard]] JobPlan plan() const;
    /// By its name. An unknown one changes nothing.
    void choosePreset(const std::string& name);
    void chooseData(const std::string& source);
    /// Offers the priors that there are now as starting points.
    void refreshPriors();

signals:
    void requested(const priorscope::ui::JobPlan& plan);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void buildLayout();
    void applyPreset(int index);
    void edit(const std::string& name, const Json& value);
    void chooseParent(int index);
    void review();
    /// For the reviewer's thread only.
    const Dataset& opened(const JobPlan& plan, const std::stop_token& stop);
    void display(const Json& recipe);
    void sweep();

    QComboBox* m_preset;
    QLabel* m_summary;
    DataPicker* m_data;
    QComboBox* m_parent;
    QComboBox* m_device;
    OptionRows* m_main;
    OptionRows* m_more;
    QLabel* m_estimate;
    QPushButton* m_start;
    QPushButton* m_sweep;
    Json m_settings;
    bool m_shown = false;
    std::string m_openedSource;
    Dataset m_opened;
    Worker m_lister{Worker::Policy::Supersede};
    Worker m_reviewer{Worker::Policy::Supersede, Worker::Priority::Low};
};

} // namespace priorscope::ui
