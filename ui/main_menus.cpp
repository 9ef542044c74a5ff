#include "ui/analyse/analyse_workspace.h"
#include "ui/analyse/export_menu.h"
#include "ui/fields/field_panel.h"
#include "ui/fields/fields_workspace.h"
#include "ui/learn/learn_workspace.h"
#include "ui/main_window.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/restore_workspace.h"
#include "ui/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedWidget>

namespace priorscope::ui {
namespace {

void showInformation(QWidget* parent, const QString& title, const QString& html)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, html, QMessageBox::Close, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace

QAction* MainWindow::onlyOn(std::initializer_list<Page> pages, QAction* action)
{
    m_pageActions[action] = pages;
    return action;
}

void MainWindow::addMenus()
{
    addFileMenu();
    addEditMenu();
    for (const auto& [owner, actions] : {std::pair{Page::Restore, m_workspace->runActions()},
                                         {Page::Analyse, m_analysis->runActions()},
                                         {Page::Learn, m_learning->runActions()}}) {
        QMenu* run = m_menus->addMenu(tr("&Run"));
        onlyOn({owner}, run->menuAction());
        for (QAction* action : actions)
            run->addAction(onlyOn({owner}, action));
    }
    addActions(m_learning->runActions()); // their keys must work while the menus are hidden
    addViewMenu();
    addHelpMenu();
}

void MainWindow::addFileMenu()
{
    using enum Page;
    QMenu* menu = m_menus->addMenu(tr("&File"));
    menu->addAction(tr("&Open…"), QKeySequence::Open, this, [this] {
        if (page() == Fields)
            m_fields->panel().browse();
        else
            pictures().browse();
    });
    menu->addMenu(m_files.recentMenu());
    onlyOn({Restore}, menu->addMenu(m_workspace->pictures().samplesMenu()));
    onlyOn({Analyse}, menu->addMenu(m_analysis->pictures().samplesMenu()));
    menu->addSeparator();
    onlyOn({Restore}, menu->addAction(tr("&Save what is shown…"), QKeySequence::Save, m_workspace,
                                      &RestoreWorkspace::browseToSave));
    onlyOn({Fields},
           menu->addAction(tr("&Save the result…"), QKeySequence::Save, m_fields, &FieldsWorkspace::browseToSave));
    menu->addAction(tr("Save the &workspace"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] { m_files.save(); });
    menu->addAction(tr("Save the workspace &as…"), this, [this] { m_files.saveAs(); });
    menu->addSeparator();
    onlyOn({Restore, Learn}, menu->addAction(tr("&Export the run…"), this, [this] {
        page() == Learn ? m_learning->exportRun() : m_workspace->exportRun();
    }));
    onlyOn({Restore, Learn}, menu->addAction(tr("Export a fi&gure…"), this, [this] {
        page() == Learn ? m_learning->exportFigure() : m_workspace->exportFigure();
    }));
    onlyOn({Analyse}, menu->addMenu(m_analysis->exportMenu()));
    onlyOn({Restore, Analyse}, menu->addAction(tr("Add to a &lesson…"), this, &MainWindow::addToLesson))
        ->setObjectName("addToLesson");
    onlyOn({Restore}, menu->addAction(tr("Restore a &folder…"), Qt::CTRL | Qt::Key_B, m_workspace,
                                      &RestoreWorkspace::restoreFolder));
    menu->addSeparator();
    addAction(menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close));
}

void MainWindow::addEditMenu()
{
    QMenu* menu = m_menus->addMenu(tr("&Edit"));
    menu->addAction(onlyOn({Page::Restore}, m_workspace->history().undoAction()));
    menu->addAction(onlyOn({Page::Restore}, m_workspace->history().redoAction()));
    menu->addSeparator();
    onlyOn({Page::Restore},
           menu->addAction(tr("&Copy what is shown"), QKeySequence::Copy, m_workspace, &RestoreWorkspace::copyShown));
    onlyOn({Page::Restore}, menu->addAction(tr("Copy as co&mmand"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, m_workspace,
                                            &RestoreWorkspace::copyCommand));
    menu->addAction(tr("&Paste a picture"), QKeySequence::Paste, this, [this] {
        const QMimeData nothing;
        const QMimeData* content = QApplication::clipboard()->mimeData();
        pictures().openContent(content != nullptr ? *content : nothing);
    });
    onlyOn({Page::Restore}, menu->addAction(tr("Use the result as &input"), Qt::CTRL | Qt::Key_U, m_workspace,
                                            &RestoreWorkspace::useAsInput));
}

void MainWindow::addViewMenu()
{
    QMenu* menu = m_menus->addMenu(tr("&View"));
    for (int index = 0; const auto& [name, key] : {std::pair{tr("&Restore"), Qt::Key_R},
                                                   {tr("A&nalyse"), Qt::Key_E},
                                                   {tr("&Train"), Qt::Key_T},
                                                   {tr("&Depth and flow"), Qt::Key_D},
                                                   {tr("&Learn"), Qt::Key_L}})
        menu->addAction(name, Qt::CTRL | key, this, [this, wanted = static_cast<Page>(index++)] { goTo(wanted); });
    QAction* present = menu->addAction(tr("&Present the lessons"), this,
                                       [this] { setPresenting(!m_presenting.front()->isEnabled()); });
    present->setShortcuts({Qt::Key_F5, Qt::SHIFT | Qt::Key_F5});
    addAction(present);
    m_presenting << addAction(tr("End the presentation"), Qt::Key_Escape, this, [this] { setPresenting(false); });
    m_presenting << addAction(tr("Next page"), Qt::Key_Right, this,
                              [this] { m_learning->showPage(m_learning->pageNumber() + 1); });
    m_presenting << addAction(tr("Previous page"), Qt::Key_Left, this,
                              [this] { m_learning->showPage(m_learning->pageNumber() - 1); });
    m_presenting << addAction(tr("Blank the screen"), this, [this] { m_pages->setVisible(m_pages->isHidden()); });
    m_presenting.back()->setShortcuts({Qt::Key_B, Qt::Key_Period});
    for (QAction* action : m_presenting)
        action->setEnabled(false);

    menu->addSeparator();
    for (QAction* action : m_workspace->viewActions())
        menu->addAction(onlyOn({Page::Restore}, action));
    menu->addSeparator();
    QMenu* appearances = menu->addMenu(tr("&Appearance"));
    auto* group = new QActionGroup(this);
    for (int index = 0; const QString& name : {tr("As the system"), tr("Light"), tr("Dark")}) {
        const auto appearance = static_cast<Appearance>(index++);
        QAction* action = appearances->addAction(name, this, [appearance] {
            Theme::remember(appearance);
            Theme::instance().apply(appearance);
        });
        action->setCheckable(true);
        action->setChecked(appearance == Theme::remembered());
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

void MainWindow::showShortcuts()
{
    const QString entry = "<td><b>%1</b>&nbsp;&nbsp;</td><td>%2&nbsp;&nbsp;&nbsp;&nbsp;&nbsp;</td>";
    QStringList entries;
    const auto list = [&](const QList<QAction*>& actions, const QString& pattern) {
        for (const QAction* action : actions) {
            if (action->isVisible() && !action->shortcut().isEmpty())
                entries << entry.arg(action->shortcut().toString(QKeySequence::NativeText),
                                     pattern.arg(QString(action->text()).remove('&').remove("…")));
        }
    };
    for (const QAction* menu : m_menus->actions())
        list(menu->menu()->actions(), "%1");
    if (page() == Page::Learn)
        list(m_presenting, tr("%1, while presenting"));
    if (page() == Page::Restore || page() == Page::Fields)
        entries << entry.arg(tr("Drag, arrows"), tr("Move the picture"))
                << entry.arg(tr("Shift+arrows"), tr("Move the wipe"))
                << entry.arg(tr("Wheel"), tr("Zoom about the cursor"))
                << entry.arg(tr("Double-click"), tr("Zoom in, or fit"));

    QString rows;
    const qsizetype half = (entries.size() + 1) / 2;
    for (qsizetype row = 0; row < half; ++row)
        rows += "<tr>" + entries[row] + entries.value(half + row) + "</tr>";
    showInformation(this, tr("Keys and mouse"), "<table style='white-space: nowrap'>" + rows + "</table>");
}

} // namespace priorscope::ui
