#pragma once

#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"
#include "ui/viewer/slide.h"

class QWidget;

namespace priorscope::ui {

/// Up to `most` frames of a run, each beside the damaged picture. It takes time.
std::vector<Bitmap> filmOf(const Problem& problem, int most);

/// Gets things out of Restore, in the background. What is saved is what was shown when it was asked for.
class RestoreExports : public QObject {
    Q_OBJECT

public:
    struct Shown {
        std::shared_ptr<const Problem> problem;
        Slide slide;
        Slide other;
        RestoreSetup setup;
        QPointF focus; ///< From (0, 0) at the picture's top left to (1, 1).
    };

    explicit RestoreExports(QWidget* parent);

    /// The result of a file with several planes has all of them, so those are restored first.
    void save(const Shown& shown);
    void copy(const Slide& slide);
    void copyCommand(const RestoreSetup& setup);
    void exportRun(const Shown& shown);
    void exportFigure(const Shown& shown);

    [[nodiscard]] bool restoresStack() const { return m_restoresStack; }
    void stopStack();

signals:
    void saved(const QString& file, bool isResult);
    void stackStarted();
    void stackProgressed(const QString& message);
    void noticed(const QString& message);
    void failed(const QString& message);

private:
    /// `write` returns what the file cannot hold.
    void saveWith(const Path& file, bool isResult, const std::function<std::string()>& write);
    void saveStack(const Path& file, const RestoreSetup& setup);
    void report(const Path& file, bool isResult, const std::string& loss);

    QWidget* m_parent;
    bool m_restoresStack = false;
    Worker m_saving{Worker::Policy::Queue};
    Worker m_stack{Worker::Policy::Supersede};
};

} // namespace priorscope::ui
