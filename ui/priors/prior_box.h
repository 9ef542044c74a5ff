#pragma once

#include "ui/priors/prior_library.h"

#include <QWidget>

class QComboBox;

namespace priorscope::ui {

/// Chooses one prior of a library, or opens one from a file.
class PriorBox : public QWidget {
    Q_OBJECT
public:
    PriorBox(PriorLibrary& library, const QString& objectName, QWidget* parent = nullptr);

    [[nodiscard]] int index() const { return m_index; }
    [[nodiscard]] const PriorInfo& prior() const { return m_library.at(m_index); }
    /// Emits no signal.
    void setIndex(int index);
    /// Files for other channels are refused from now on.
    void requireChannels(int channels) { m_channels = channels; }
    void openFile(const Path& file);

signals:
    void chosen();

private:
    void fill();

    PriorLibrary& m_library;
    QComboBox* m_box;
    int m_index = 0;
    std::optional<int> m_channels;
};

} // namespace priorscope::ui
