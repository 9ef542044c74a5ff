#include "ui/main_window.h"

#include "engine/pictures/samples.h"
#include "ui/analyse/analyse_workspace.h"
#include "ui/analyse/export_menu.h"
#include "ui/fields/field_panel.h"
#include "ui/fields/fields_workspace.h"
#include "ui/learn/add_to_lesson.h"
#include "ui/learn/learn_workspace.h"
#include "ui/priors/prior_library.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/restore_workspace.h"
#include "ui/theme.h"
#include "ui/train/train_form.h"
#include "ui/train/train_workspace.h"
#include "ui/viewer/viewer.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QDir>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>

namespace priorscope::ui {
namespace {

constexpr const char* geometryKey = "geometry";

/// The theme sets the font, which the workspace measures as it lays itself out.
RestoreWorkspace* themedWorkspace(PriorLibrary& library)
{
    Theme::instance().apply(Theme::remembered());
    return new RestoreWorkspace(library);
}

} // namespace

MainWindow::MainWindow(QWidget* parent)
    : QMainWindow(parent), m_library(new PriorLibrary(this)), m_workspace(themedWorkspace(*m_library)),
      m_analysis(new AnalyseWorkspace(*m_library, [this] { return m_workspace->request(); })),
      m_training(new TrainWorkspace), m_fields(new FieldsWorkspace), m_learning(new LearnWorkspace),
      m_menus(new QMenuBar),
      m_switch(new Segments({tr("Restore"), tr("Analyse"), tr("Train"), tr("Depth and flow"), tr("Learn")})),
      m_banner(new Banner), m_pages(new QStackedWidget), m_files(contents(), *m_banner, this)
{
    addWorkspaces();
    connectWorkspaces();
    connectLessons();
    setWindowIcon(QIcon(":/icons/priorscope.svg"));
    setAcceptDrops(true);
    addMenus();
    addStatusBar();
    showPage();
    m_workspace->recallChoices();
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray()))
        resize(QSize(1480, 880).boundedTo(screen()->availableSize()));
}

void MainWindow::start(const QString& file)
{
    if (file.isEmpty())
        m_workspace->pictures().openSample(listSamples().front());
    else
        openFile(toPath(file));
}

void MainWindow::openFile(const Path& file)
{
    if (extensionOf(file) == workspaceExtension)
        m_files.open(file);
    else if (page() == Page::Fields)
        m_fields->panel().open({file});
    else
        pictures().openFile(file);
}

Page MainWindow::page() const
{
    return static_cast<Page>(m_switch->current());
}

void MainWindow::goTo(Page page)
{
    m_switch->setCurrent(static_cast<int>(page));
}

void MainWindow::addWorkspaces()
{
    const QList<std::pair<QWidget*, QString>> pages{{m_workspace, tr("Restore a picture, and watch the iterations")},
                                                    {m_analysis, tr("See what a prior believes")},
                                                    {m_training, tr("Train priors of your own")},
                                                    {m_fields, tr("Refine depth maps and optical flows")},
                                                    {m_learning, tr("Short lessons that run the real engine")}};
    for (const auto& [widget, help] : pages)
        m_switch->button(m_pages->addWidget(widget))->setToolTip(help);

    setCentralWidget(new QWidget);
    QVBoxLayout* column = stackRows(centralWidget(), {m_banner, m_pages});
    column->setSpacing(0);
    column->setStretch(1, 1);

    m_switch->setObjectName("workspace");
    auto* header = new QFrame;
    header->setObjectName("header");
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(0, 3, 0, 4);
    row->addWidget(m_menus, 1, Qt::AlignVCenter);
    row->addWidget(m_switch);
    row->addStretch(1);
    setMenuWidget(header);
    connect(m_switch, &Segments::changed, this, &MainWindow::showPage);
}

void MainWindow::connectWorkspaces()
{
    connect(m_workspace, &RestoreWorkspace::titleChanged, this,
            [this](QString title) { setWindowTitle(title.replace("[*]", "[*][*]")); });
    connect(m_workspace, &RestoreWorkspace::uncertaintyRequested, this, [this] {
        m_analysis->showUncertainty(m_workspace->viewer().view().centre.toPoint());
        goTo(Page::Analyse);
    });
    connect(m_workspace, &RestoreWorkspace::comparisonRequested, this, [this] {
        m_analysis->showComparison(m_workspace->viewer().view().centre.toPoint());
        goTo(Page::Analyse);
    });
    connect(m_analysis, &AnalyseWorkspace::timingStarted, this, &MainWindow::holdRestore);
    connect(&m_training->queue(), &JobQueue::finished, m_library, &PriorLibrary::refresh);
    connect(m_training, &TrainWorkspace::priorChosen, this, [this](const PriorInfo& prior, const Image& examples) {
        goTo(prior.use == Use::Pictures ? Page::Restore : Page::Fields);
        if (prior.use == Use::Pictures)
            m_workspace->usePrior(prior, examples);
        else
            m_fields->useModel(prior);
    });

    m_workspace->pictures().setGuard([this](const std::function<void()>& proceed) { m_files.guard(proceed); });
    connect(&m_workspace->pictures(), &PicturePanel::opened, this, [this](const Source& source, bool derived) {
        goTo(Page::Restore);
        if (!derived)
            m_files.forgetName();
        if (!source.input.file.empty())
            WorkspaceFiles::noteRecent(source.input.file);
    });
    connect(m_workspace, &RestoreWorkspace::unsavedChanged, &m_files, &WorkspaceFiles::noteChange);
    connect(&m_files, &WorkspaceFiles::recentChosen, this, &MainWindow::openFile);
    for (const PicturePanel* panel : {&m_workspace->pictures(), &m_analysis->pictures()})
        connect(panel, &PicturePanel::workspaceChosen, &m_files, &WorkspaceFiles::open);
}

MainWindow::~MainWindow()
{
    hide(); // QWidget's destructor would do it, and the workspaces would answer within a half-destroyed window
}

void MainWindow::connectLessons()
{
    connect(m_learning, &LearnWorkspace::workspaceChosen, &m_files, &WorkspaceFiles::open);
    connect(m_learning, &LearnWorkspace::carriedOn, this,
            [this](const LessonPage& from, const std::optional<RestoreSetup>& setup) {
                const auto arrive = [this, destination = from.destination, view = from.view] {
                    if (destination == Destination::Analyse)
                        m_analysis->chooseView(QString::fromStdString(view));
                    if (destination == Destination::Train)
                        m_training->form().choosePreset(view);
                    goTo(static_cast<Page>(destination));
                };
                if (!setup) {
                    arrive();
                    return;
                }
                m_files.guard([=, this] {
                    // Analyse takes the problem from Restore, which needs a moment to damage the picture.
                    connect(m_workspace, &RestoreWorkspace::problemChanged, this, arrive, Qt::SingleShotConnection);
                    m_workspace->display(*setup, Source(setup->input));
                    m_workspace->markUnsaved(false);
                    m_files.forgetName();
                });
            });
}

WorkspaceFiles::Contents MainWindow::contents()
{
    const auto storer = [this](bool final) -> WorkspaceFiles::Storer {
        if (final)
            m_workspace->controller().makeRepeatable();
        return [shown = page(), setup = m_workspace->setup(), analysis = m_analysis->storer(),
                fields = m_fields->storer()](Workspace& workspace) {
            workspace.setSection("window", {{"page", nameOf(shown)}});
            if (setup)
                setup->storeIn(workspace);
            analysis(workspace);
            fields(workspace);
        };
    };
    const auto load = [this](const Workspace& workspace, const Path& folder) -> Worker::Delivery {
        const auto setup =
            workspace.section("restore").empty() ? std::nullopt : std::optional(RestoreSetup::load(workspace, folder));
        return [this, setup, source = setup ? Source(setup->input) : Source(),
                analysis = m_analysis->load(workspace, folder), fields = m_fields->load(workspace),
                shown = parseEnum<Page>(workspace.section("window").value("page", "restore"), "page")] {
            if (setup)
                m_workspace->display(*setup, source);
            analysis();
            fields();
            goTo(shown);
        };
    };
    return {storer, load, [this] { return m_workspace->hasUnsavedWork(); },
            [this](bool unsaved) { m_workspace->markUnsaved(unsaved); },
            [this] { return m_workspace->setup().value_or(RestoreSetup()).input.home; }};
}

void MainWindow::addToLesson()
{
    constexpr int frames = 40;
    std::function<std::vector<Bitmap>()> film = m_analysis->exportMenu()->film(frames);
    if (const auto problem = m_workspace->controller().problem(); problem && page() == Page::Restore)
        film = [problem] { return filmOf(*problem, frames); };
    auto* dialog = new AddToLessonDialog(film, contents().storer(false), this);
    connect(dialog, &AddToLessonDialog::added, this, [this](const Path& file) {
        m_learning->forgetLessons();
        m_banner->showNotice(tr("Added to %1. It is in the list under Learn.").arg(toText(file)));
    });
    dialog->open();
}

void MainWindow::holdRestore()
{
    if (m_workspace->controller().state() == RunControl::State::Running) {
        m_workspace->controller().pause();
        m_restoreWaits = true;
    }
}

void MainWindow::showPage()
{
    m_pages->setCurrentIndex(m_switch->current());
    if (page() == Page::Restore && std::exchange(m_restoreWaits, false)
        && m_workspace->controller().state() == RunControl::State::Paused)
        m_workspace->controller().run();
    if (page() == Page::Learn)
        holdRestore();
    else if (m_presenting.front()->isEnabled())
        setPresenting(false);
    for (auto entry = m_pageActions.begin(); entry != m_pageActions.end(); ++entry)
        entry.key()->setVisible(entry->contains(page()));
}

void MainWindow::setPresenting(bool presenting)
{
    if (presenting)
        goTo(Page::Learn);
    for (QAction* action : m_presenting)
        action->setEnabled(presenting);
    m_learning->findChild<QAction*>("stop")->setShortcut(presenting ? QKeySequence() : Qt::Key_Escape);
    menuWidget()->setVisible(!presenting);
    statusBar()->setVisible(!presenting);
    m_learning->setPresenting(presenting);
    m_pages->setVisible(true);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

PicturePanel& MainWindow::pictures() const
{
    return page() == Page::Analyse ? m_analysis->pictures() : m_workspace->pictures();
}

void MainWindow::addStatusBar()
{
    QLabel* readout = plainLabel();
    QLabel* status = plainLabel();
    QLabel* analysis = plainLabel();
    QLabel* fields = plainLabel();
    QLabel* training = plainLabel();
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(readout, 1);
    statusBar()->addPermanentWidget(training);
    statusBar()->addPermanentWidget(status);
    statusBar()->addPermanentWidget(analysis);
    statusBar()->addPermanentWidget(fields);
    analysis->hide();
    fields->hide();
    connect(m_fields, &FieldsWorkspace::statusChanged, fields, &QLabel::setText);
    connect(m_fields, &FieldsWorkspace::readoutChanged, readout, &QLabel::setText);
    connect(m_training, &TrainWorkspace::statusChanged, training, &QLabel::setText);
    connect(m_switch, &Segments::changed, status, [this, status, analysis, fields] {
        fields->setVisible(page() == Page::Fields);
        status->setVisible(page() == Page::Restore);
        analysis->setVisible(page() == Page::Analyse);
    });
    connect(m_analysis, &AnalyseWorkspace::statusChanged, analysis, &QLabel::setText);
    connect(m_analysis, &AnalyseWorkspace::readoutChanged, readout, &QLabel::setText);
    connect(&m_workspace->viewer(), &Viewer::readoutChanged, readout, &QLabel::setText);
    connect(m_workspace, &RestoreWorkspace::statusChanged, status, &QLabel::setText);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (PicturePanel::canOpen(*event->mimeData())) {
        event->setDropAction(Qt::CopyAction); // a move would tell the file manager to delete the original
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const QString file = event->mimeData()->urls().value(0).toLocalFile();
    const bool isPicture = std::ranges::contains(readableExtensions(), extensionOf(toPath(file)));
    if (extensionOf(toPath(file)) == workspaceExtension) {
        m_files.open(toPath(file));
    } else if (page() == Page::Train && !file.isEmpty() && !isPicture) {
        m_training->form().chooseData(toPath(QDir::cleanPath(file)).string());
    } else if (page() == Page::Fields && !file.isEmpty()) {
        std::vector<Path> files;
        for (const QUrl& url : event->mimeData()->urls())
            files.push_back(toPath(url.toLocalFile()));
        m_fields->panel().open(files);
    } else {
        pictures().openContent(*event->mimeData());
    }
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_workspace->hasUnsavedWork() && !m_mayClose) {
        event->ignore();
        m_files.guard([this] {
            m_mayClose = true;
            QTimer::singleShot(0, this, &QWidget::close);
        });
        return;
    }
    m_workspace->controller().stop();
    m_analysis->controller().stop();
    m_learning->controller().stop();
    m_training->queue().suspend();
    m_workspace->rememberChoices();
    m_workspace->markUnsaved(false);
    if (!isFullScreen())
        QSettings().setValue(geometryKey, saveGeometry());
    event->accept();
}

} // namespace priorscope::ui
