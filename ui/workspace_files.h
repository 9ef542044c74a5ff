#pragma once

#include "engine/workspace/workspace.h"
#include "ui/jobs/worker.h"

#include <QLockFile>
#include <QTimer>

class QMenu;
class QWidget;

namespace priorscope::ui {

class Banner;

/// Keeps a window's work: in saved workspaces, in a list of recent files, and in a copy that outlives a crash.
class WorkspaceFiles : public QObject {
    Q_OBJECT

public:
    using Storer = std::function<void(Workspace&)>;

    /// What it needs of the window.
    struct Contents {
        /// The present state, as something that stores it on any thread. `final` says that the user asked.
        std::function<Storer(bool final)> storer;
        /// On any thread: reads a state, and returns what shows it. Results are suggested in the folder.
        std::function<Worker::Delivery(const Workspace&, const Path& folder)> load;
        std::function<bool()> hasUnsavedWork;
        std::function<void(bool)> markUnsaved;
        std::function<Path()> picture;
    };

    WorkspaceFiles(Contents contents, Banner& banner, QWidget* parent);
    /// A window that is closed on purpose leaves nothing to recover.
    ~WorkspaceFiles() override;

    [[nodiscard]] QMenu* recentMenu() const { return m_recent; }
    static void noteRecent(const Path& file);

    void open(const Path& file);
    /// Asks for a name if it has none. `then` is called once the file is written.
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    /// What is open now is no longer the workspace that was saved.
    void forgetName() { m_file.clear(); }

    /// Calls `proceed` at once if nothing is unsaved, and otherwise after asking.
    void guard(const std::function<void()>& proceed);

    /// Renews or removes the copy for recovery, soon.
    void noteChange() { m_delay.start(); }
    /// If a window that crashed left its work behind.
    void offerRecovery();

signals:
    void recentChosen(const priorscope::Path& file);
    void saved();
    void opened();

private:
    void load(const Path& file, bool recovered);
    void write(const Path& file, const std::function<void()>& then);
    void renewRecovery();
    void fillRecent();

    Contents m_contents;
    Banner& m_banner;
    QWidget* m_parent;
    QMenu* m_recent;
    Path m_file;
    Path m_recovery;
    QLockFile m_lock;
    QTimer m_delay;
    std::vector<std::shared_ptr<const ScratchFolder>>
        m_unpacked; ///< Priors stay in the library, so their files must too.
    Worker m_worker{Worker::Policy::Queue};
};

} // namespace priorscope::ui
