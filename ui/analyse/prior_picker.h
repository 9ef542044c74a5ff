#pragma once

#include "ui/priors/prior_box.h"

class QPushButton;

namespace priorscope::ui {

/// One to four priors to show side by side.
class PriorPicker : public QWidget {
    Q_OBJECT
public:
    static constexpr std::size_t mostPriors = 4;

    explicit PriorPicker(PriorLibrary& library, QWidget* parent = nullptr);

    /// Into the library.
    [[nodiscard]] std::vector<int> indices() const;
    [[nodiscard]] std::vector<PriorInfo> priors() const;
    /// Emits no signal.
    void setIndices(const std::vector<int>& indices);

signals:
    void edited();

private:
    /// The priors that have the first one's data and a mu, in its order.
    [[nodiscard]] std::vector<int> siblings() const;
    void change(const std::vector<int>& indices);
    void refresh();

    struct Row {
        QWidget* widget;
        QWidget* dot;
        PriorBox* box;
        QWidget* remove;
    };

    PriorLibrary& m_library;
    std::vector<Row> m_rows;
    std::size_t m_count = 1;
    QPushButton* m_add;
    QPushButton* m_compare;
};

} // namespace priorscope::ui
