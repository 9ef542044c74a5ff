#pragma once

#include <QFrame>
#include <functional>

class QLabel;

namespace priorscope::ui {

/// A message above the picture, which stays until it is closed or outdated and never blocks the window.
class Banner : public QFrame {
    Q_OBJECT
public:
    explicit Banner(QWidget* parent = nullptr);

    void showFailure(const QString& message);
    void showNotice(const QString& message);
    /// A notice with a button for each answer. Either closes it.
    void ask(const QString& message, const QList<std::pair<QString, std::function<void()>>>& answers);

    /// Empty while the banner is hidden.
    [[nodiscard]] QString message() const;

private:
    void display(const QString& message, bool failure);

    QLabel* m_label;
    QList<QWidget*> m_answers;
};

} // namespace priorscope::ui
