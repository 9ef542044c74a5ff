#include "ui/main_window.h"

#include "engine/pictures/samples.h"
#include "ui/analyse/analyse_workspace.h"
#include "ui/fields/field_panel.h"
#include "ui/fields/fields_workspace.h"
#include "ui/priors/prior_library.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/restore_workspace.h"
#include "ui/theme.h"
#include "ui/train/train_form.h"
#include "ui/train/train_workspace.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDir>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>

namespace priorscope::ui {
namespace {

constexpr int restorePage = 0;
constexpr int analysePage = 1;
constexpr int trainPage = 2;
constexpr int fieldsPage = 3;
constexpr const char* appearanceKey = "appearance";
constexpr const char* geometryKey = "geometry";

int storedAppearance()
{
    return std::clamp(QSettings().value(appearanceKey).toInt(), 0, static_cast<int>(Appearance::Dark));
}

/// The theme sets the font, which the workspace measures as it lays itself out.
RestoreWorkspace* themedWorkspace(PriorLibrary& library)
{
    Theme::instance().apply(static_cast<Appearance>(storedAppearance()));
    return new RestoreWorkspace(library);
}

void showInformation(QWidget* parent, const QString& title, const QString& html)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, html, QMessageBox::Close, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace

MainWindow::MainWindow(QWidget* parent)
    : QMainWindow(parent), m_library(new PriorLibrary(this)), m_workspace(themedWorkspace(*m_library)),
      m_analysis(new AnalyseWorkspace(*m_library, [this] { return m_workspace->request(); })),
      m_training(new TrainWorkspace), m_fields(new FieldsWorkspace), m_menus(new QMenuBar),
      m_switch(new Segments({tr("Restore"), tr("Analyse"), tr("Train"), tr("Depth and flow")}))
{
    addWorkspaces();
    setWindowIcon(QIcon(":/icons/priorscope.svg"));
    setAcceptDrops(true);
    addFileMenu();
    for (const auto& [shown, actions] :
         {std::pair{&m_restoreActions, m_workspace->runActions()}, {&m_analyseActions, m_analysis->runActions()}}) {
        QMenu* run = m_menus->addMenu(tr("&Run"));
        run->addActions(actions);
        *shown << run->menuAction() << actions;
    }
    m_restoreActions << m_workspace->viewActions();
    addViewMenu();
    addHelpMenu();
    addStatusBar();
    showPage(restorePage);
    connect(m_workspace, &RestoreWorkspace::titleChanged, this, &QWidget::setWindowTitle);
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray()))
        resize(QSize(1480, 880).boundedTo(screen()->availableSize()));
}

void MainWindow::start(const QString& file)
{
    if (file.isEmpty())
        m_workspace->pictures().openSample(listSamples().front());
    else
        m_workspace->pictures().openFile(toPath(file));
}

void MainWindow::addWorkspaces()
{
    auto* pages = new QStackedWidget;
    pages->addWidget(m_workspace);
    pages->addWidget(m_analysis);
    pages->addWidget(m_training);
    pages->addWidget(m_fields);
    setCentralWidget(pages);

    m_switch->setObjectName("workspace");
    auto* header = new QFrame;
    header->setObjectName("header");
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(0, 3, 0, 4);
    row->addWidget(m_menus, 1, Qt::AlignVCenter);
    row->addWidget(m_switch);
    row->addStretch(1);
    setMenuWidget(header);

    connect(m_switch, &Segments::changed, pages, &QStackedWidget::setCurrentIndex);
    connect(m_switch, &Segments::changed, this, &MainWindow::showPage);
    connect(m_workspace, &RestoreWorkspace::uncertaintyRequested, this, [this] {
        m_analysis->showUncertainty(m_workspace->viewer().view().centre.toPoint());
        m_switch->setCurrent(analysePage);
    });
    connect(m_workspace, &RestoreWorkspace::comparisonRequested, this, [this] {
        m_analysis->showComparison(m_workspace->viewer().view().centre.toPoint());
        m_switch->setCurrent(analysePage);
    });
    connect(m_analysis, &AnalyseWorkspace::timingStarted, this, [this] {
        if (m_workspace->controller().state() == RunControl::State::Running) {
            m_workspace->controller().pause();
            m_restoreWaits = true;
        }
    });
    connect(&m_workspace->pictures(), &PicturePanel::opened, this, [this] { m_switch->setCurrent(restorePage); });
    connect(&m_training->queue(), &JobQueue::finished, m_library, &PriorLibrary::refresh);
    connect(m_training, &TrainWorkspace::priorChosen, this, [this](const PriorInfo& prior, const Image& examples) {
        m_switch->setCurrent(prior.use == Use::Pictures ? restorePage : fieldsPage);
        if (prior.use == Use::Pictures)
            m_workspace->usePrior(prior, examples);
        else
            m_fields->useModel(prior);
    });
}

void MainWindow::showPage(int page)
{
    if (page == restorePage && std::exchange(m_restoreWaits, false)
        && m_workspace->controller().state() == RunControl::State::Paused)
        m_workspace->controller().run();
    for (QAction* action : m_restoreActions)
        action->setVisible(page == restorePage);
    for (QAction* action : m_analyseActions)
        action->setVisible(page == analysePage);
    for (QAction* action : m_fieldsActions)
        action->setVisible(page == fieldsPage);
}

PicturePanel& MainWindow::pictures() const
{
    return m_switch->current() == analysePage ? m_analysis->pictures() : m_workspace->pictures();
}

void MainWindow::addFileMenu()
{
    QMenu* menu = m_menus->addMenu(tr("&File"));
    menu->addAction(tr("&Open…"), QKeySequence::Open, this, [this] {
        if (m_switch->current() == fieldsPage)
            m_fields->panel().browse();
        else
            pictures().browse();
    });
    m_restoreActions << menu->addMenu(m_workspace->pictures().samplesMenu());
    m_analyseActions << menu->addMenu(m_analysis->pictures().samplesMenu());
    menu->addAction(tr("&Paste a picture"), QKeySequence::Paste, this, [this] {
        const QMimeData nothing;
        const QMimeData* content = QApplication::clipboard()->mimeData();
        pictures().openContent(content != nullptr ? *content : nothing);
    });
    menu->addSeparator();
    m_restoreActions << menu->addAction(tr("&Save what is shown…"), QKeySequence::Save, m_workspace,
                                        &RestoreWorkspace::browseToSave);
    m_restoreActions << menu->addAction(tr("&Copy what is shown"), QKeySequence::Copy, m_workspace,
                                        &RestoreWorkspace::copyShown);
    m_restoreActions << menu->addAction(tr("&Use the result as input"), Qt::CTRL | Qt::Key_U, m_workspace,
                                        &RestoreWorkspace::useAsInput);
    m_restoreActions << menu->addAction(tr("Restore a &folder…"), Qt::CTRL | Qt::Key_B, m_workspace,
                                        &RestoreWorkspace::restoreFolder);
    m_analyseActions << menu->addMenu(m_analysis->exportMenu());
    m_fieldsActions << menu->addAction(tr("&Save the result…"), QKeySequence::Save, m_fields,
                                       &FieldsWorkspace::browseToSave);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addViewMenu()
{
    QMenu* menu = m_menus->addMenu(tr("&View"));
    menu->addAction(tr("&Restore"), Qt::CTRL | Qt::Key_R, this, [this] { m_switch->setCurrent(restorePage); });
    menu->addAction(tr("A&nalyse"), Qt::CTRL | Qt::Key_E, this, [this] { m_switch->setCurrent(analysePage); });
    menu->addAction(tr("&Train"), Qt::CTRL | Qt::Key_T, this, [this] { m_switch->setCurrent(trainPage); });
    menu->addAction(tr("&Depth and flow"), Qt::CTRL | Qt::Key_D, this, [this] { m_switch->setCurrent(fieldsPage); });
    menu->addSeparator();
    menu->addActions(m_workspace->viewActions());
    menu->addSeparator();
    QMenu* appearances = menu->addMenu(tr("&Appearance"));
    auto* group = new QActionGroup(this);
    for (int index = 0; const QString& name : {tr("As the system"), tr("Light"), tr("Dark")}) {
        QAction* action = appearances->addAction(name, this, [index] {
            QSettings().setValue(appearanceKey, index);
            Theme::instance().apply(static_cast<Appearance>(index));
        });
        action->setCheckable(true);
        action->setChecked(index++ == storedAppearance());
        group->addAction(action);
    }
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = m_menus->addMenu(tr("&Help"));
    menu->addAction(tr("&Keys and mouse"), Qt::Key_Question, this, &MainWindow::showShortcuts);
    menu->addAction(tr("&About Priorscope"), this, [this] {
        showInformation(this, tr("About"),
                        tr("<h3>Priorscope %1</h3><p>Restores pictures with learned energy priors.</p>"
                           "<p>Free software under the GNU General Public License, version 3 or later.</p>"
                           "<p>The shipped priors were trained on the Berkeley Segmentation Dataset, MNIST and "
                           "FashionMNIST. The sample "
                           "photographs come from scikit-image.</p>")
                            .arg(QApplication::applicationVersion()));
    });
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
    connect(m_switch, &Segments::changed, status, [status, analysis, fields](int page) {
        fields->setVisible(page == fieldsPage);
        status->setVisible(page == restorePage);
        analysis->setVisible(page == analysePage);
    });
    connect(m_analysis, &AnalyseWorkspace::statusChanged, analysis, &QLabel::setText);
    connect(m_analysis, &AnalyseWorkspace::readoutChanged, readout, &QLabel::setText);
    connect(&m_workspace->viewer(), &Viewer::readoutChanged, readout, &QLabel::setText);
    connect(m_workspace, &RestoreWorkspace::statusChanged, status, &QLabel::setText);
}

void MainWindow::showShortcuts()
{
    const QString row = "<tr><td><b>%1</b>&nbsp;&nbsp;&nbsp;</td><td>%2</td></tr>";
    QString rows = row.arg(tr("Drag"), tr("Move the picture, or the wipe"))
                   + row.arg(tr("Wheel"), tr("Zoom about the cursor"))
                   + row.arg(tr("Double-click"), tr("Zoom in, or fit"));
    for (const QAction* menu : m_menus->actions()) {
        for (const QAction* action : menu->menu()->actions()) {
            if (action->isVisible() && !action->shortcut().isEmpty())
                rows += row.arg(action->shortcut().toString(QKeySequence::NativeText), action->iconText());
        }
    }
    showInformation(this, tr("Keys and mouse"), "<table>" + rows + "</table>");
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
    const bool isPicture = std::ranges::count(readableExtensions(), extensionOf(toPath(file))) > 0;
    if (m_switch->current() == trainPage && !file.isEmpty() && !isPicture) {
        m_training->form().chooseData(toPath(QDir::cleanPath(file)).string());
    } else if (m_switch->current() == fieldsPage && !file.isEmpty()) {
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
    m_workspace->controller().stop();
    m_analysis->controller().stop();
    m_training->queue().suspend();
    QSettings().setValue(geometryKey, saveGeometry());
    event->accept();
}

} // namespace priorscope::ui
