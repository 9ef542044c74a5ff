#include "ui/workspace_files.h"

#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"

#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QUuid>

namespace priorscope::ui {
namespace {

constexpr const char* recentKey = "recentFiles";

Path recoveryFolder()
{
    return userDataFolder() / "recovery";
}

QString lockNameOf(const Path& recovery)
{
    return toText(recovery) + ".lock";
}

void removeIfPresent(const Path& file)
{
    std::error_code absent;
    std::filesystem::remove(file, absent);
}

} // namespace

WorkspaceFiles::WorkspaceFiles(Contents contents, Banner& banner, QWidget* parent)
    : m_contents(std::move(contents)), m_banner(banner), m_parent(parent),
      m_recent(new QMenu(tr("Open &recent"), parent)),
      m_recovery(recoveryFolder() / (QUuid::createUuid().toString(QUuid::Id128).toStdString() += workspaceExtension)),
      m_lock(lockNameOf(m_recovery))
{
    m_lock.setStaleLockTime(0);
    m_delay.setSingleShot(true);
    m_delay.setInterval(std::chrono::seconds(1));
    connect(&m_delay, &QTimer::timeout, this, &WorkspaceFiles::renewRecovery);
    connect(m_recent, &QMenu::aboutToShow, this, &WorkspaceFiles::fillRecent);
    connect(&m_worker, &Worker::failed, &banner, &Banner::showFailure);
}

WorkspaceFiles::~WorkspaceFiles()
{
    m_worker.submit([file = m_recovery](const std::stop_token& /*stop*/) {
        removeIfPresent(file);
        return [] {};
    });
}

void WorkspaceFiles::noteRecent(const Path& file)
{
    constexpr int mostRecent = 10;
    const QString name = toText(std::filesystem::absolute(file));
    QStringList names = QSettings().value(recentKey).toStringList();
    names.removeAll(name);
    names.prepend(name);
    QSettings().setValue(recentKey, names.mid(0, mostRecent));
}

void WorkspaceFiles::fillRecent()
{
    m_recent->clear();
    for (const QString& name : QSettings().value(recentKey).toStringList())
        m_recent->addAction(literal(QString(name).replace('\t', ' ')), this,
                            [this, name] { emit recentChosen(toPath(name)); });
    if (m_recent->isEmpty())
        m_recent->addAction(tr("Nothing has been opened yet"))->setEnabled(false);
    else
        m_recent->addAction(tr("Clear this list"), this, [] { QSettings().remove(recentKey); });
}

void WorkspaceFiles::open(const Path& file)
{
    guard([this, file] { load(file, false); });
}

void WorkspaceFiles::load(const Path& file, bool recovered)
{
    m_worker.submit([=, this](const std::stop_token& /*stop*/) {
        const Workspace workspace = Workspace::read(file);
        const Path folder = recovered ? Path() : std::filesystem::absolute(file).parent_path();
        return [=, this, show = explainedFor(file, [&] { return m_contents.load(workspace, folder); }),
                scratch = workspace.scratch()] {
            m_unpacked.push_back(scratch);
            m_banner.hide();
            show();
            m_contents.markUnsaved(recovered);
            m_file = recovered ? Path() : file;
            if (!recovered) {
                noteRecent(file);
            } else if (std::error_code failure; m_lock.isLocked() || m_lock.tryLock()) {
                std::filesystem::rename(file, m_recovery, failure); // it is this window's to keep now
            }
            emit opened();
        };
    });
}

void WorkspaceFiles::save(const std::function<void()>& then)
{
    if (m_file.empty())
        saveAs(then);
    else
        write(m_file, then);
}

void WorkspaceFiles::saveAs(const std::function<void()>& then)
{
    const Path picture = m_contents.picture();
    const Path suggestion =
        m_file.empty() ? Path(picture.empty() ? "workspace" : picture).replace_extension(workspaceExtension) : m_file;
    askWhereToSave(m_parent, tr("Save the workspace"), tr("Workspaces (*.priorscope)"), suggestion,
                   [=, this](const Path& file) { write(file, then); });
}

void WorkspaceFiles::write(const Path& file, const std::function<void()>& then)
{
    m_worker.submit([=, this, store = m_contents.storer(true)](const std::stop_token& /*stop*/) {
        if (extensionOf(file) != workspaceExtension)
            throw Error("End the name of a workspace with {}, so that it opens as one.", workspaceExtension);
        Workspace workspace;
        store(workspace);
        workspace.write(file);
        return [=, this] {
            m_file = file;
            noteRecent(file);
            m_contents.markUnsaved(false);
            m_banner.showNotice(tr("Saved %1.").arg(toText(file)));
            emit saved();
            if (then)
                then();
        };
    });
}

void WorkspaceFiles::guard(const std::function<void()>& proceed)
{
    if (!m_contents.hasUnsavedWork()) {
        proceed();
        return;
    }
    auto* box = new QMessageBox(QMessageBox::Question, tr("Unsaved work"),
                                tr("Your work on this picture has not been saved."), QMessageBox::Cancel, m_parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* keep = box->addButton(tr("Save the workspace"), QMessageBox::AcceptRole);
    QPushButton* discard = box->addButton(tr("Discard"), QMessageBox::DestructiveRole);
    keep->setObjectName("keep");
    discard->setObjectName("discard");
    box->setDefaultButton(keep);
    connect(keep, &QPushButton::clicked, this, [=, this] { save(proceed); });
    connect(discard, &QPushButton::clicked, this, proceed);
    box->open();
}

void WorkspaceFiles::renewRecovery()
{
    const Storer store = m_contents.hasUnsavedWork() ? m_contents.storer(false) : Storer();
    if (store && !m_lock.isLocked() && QDir().mkpath(toText(recoveryFolder())))
        m_lock.tryLock();
    m_worker.submit([store, file = m_recovery](const std::stop_token& /*stop*/) {
        if (Workspace workspace(Workspace::Files::Linked); store) {
            store(workspace);
            workspace.write(file);
        } else {
            removeIfPresent(file);
        }
        return [] {};
    });
}

void WorkspaceFiles::offerRecovery()
{
    for (const QFileInfo& entry :
         QDir(toText(recoveryFolder())).entryInfoList({"*.priorscope"}, QDir::Files, QDir::Time)) {
        const Path file = toPath(entry.filePath());
        QLockFile lock(lockNameOf(file));
        lock.setStaleLockTime(0);
        if (!lock.tryLock())
            continue; // its window is still open
        const auto recover = [=, this] { guard([=, this] { load(file, true); }); };
        const auto discard = [=, this] {
            removeIfPresent(file);
            offerRecovery();
        };
        m_banner.ask(tr("Priorscope ended with unsaved work, on %1.")
                         .arg(QLocale().toString(entry.lastModified(), QLocale::ShortFormat)),
                     {{tr("Recover"), recover}, {tr("Discard"), discard}});
        return;
    }
}

} // namespace priorscope::ui
