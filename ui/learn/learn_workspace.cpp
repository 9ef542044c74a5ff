#include "ui/learn/learn_workspace.h"

#include "engine/pictures/animation.h"
#include "ui/learn/lesson_controls.h"
#include "ui/learn/lesson_text.h"
#include "ui/learn/scene_painting.h"
#include "ui/learn/scene_view.h"
#include "ui/theme.h"
#include "ui/viewer/display_image.h"
#include "ui/viewer/figure.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/curve_plot.h"
#include "ui/widgets/form.h"
#include "ui/widgets/transport_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QHideEvent>
#include <QPainter>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QTreeWidget>

namespace priorscope::ui {
namespace {

constexpr const char* lessonPageKey = "lessonPage";

Bitmap onPaper(const Scene& scene, int magnification)
{
    const QRect area(0, 0, 880, 520);
    QImage image(area.size() * magnification, QImage::Format_RGB32);
    image.setDevicePixelRatio(magnification);
    image.fill(Qt::white);
    QPainter painter(&image);
    paintScene(painter, scene, area, Theme::paper());
    painter.end();
    return toBitmap(image);
}

} // namespace

LearnWorkspace::LearnWorkspace(QWidget* parent)
    : QWidget(parent), m_list(new QTreeWidget), m_text(new LessonText),
      m_open(button("carryOn", tr("Open in the workspace"), tr("Carries on from here, with all of the controls"))),
      m_clear(button("clearPoints", tr("Clear my points"), tr("Goes back to the lesson's own data"))),
      m_banner(new Banner), m_controls(new LessonControls), m_view(new SceneView), m_graphs(new QFrame),
      m_transport(new TransportBar(m_controller)), m_previous(new QAction(tr("Previous page"), this)),
      m_next(new QAction(tr("Next page"), this))
{
    // A clicker sends these two keys.
    m_previous->setShortcut(Qt::Key_PageUp);
    m_next->setShortcut(Qt::Key_PageDown);
    m_previous->setIconText(tr("Back"));
    m_next->setIconText(tr("Next"));
    m_buttons = rowOf({buttonFor(m_previous, "previousPage"), buttonFor(m_next, "nextPage"), m_open});
    m_buttons->layout()->setContentsMargins(16, 8, 16, 9);
    qobject_cast<QBoxLayout*>(m_buttons->layout())->setStretch(2, 1);
    auto* reading = new QFrame;
    reading->setObjectName("reading");
    QVBoxLayout* column = stackRows(reading, {m_text, m_buttons});
    column->setContentsMargins(0, 0, 1, 0);
    column->setSpacing(0);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(buildList());
    row->addWidget(reading, 38);
    row->addLayout(buildStage(), 62);
    m_transport->setUnit(tr("Step"));
    connectParts();
    setPresenting(false);
}

QWidget* LearnWorkspace::buildList()
{
    m_list->setObjectName("lessons");
    m_list->setAccessibleName(tr("Lessons"));
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setItemsExpandable(false);
    m_list->setIndentation(0);
    QPushButton* folder =
        button("lessonsFolder", tr("My lessons"), tr("Opens the folder for lesson files of your own"));
    QPushButton* again = button("reloadLessons", tr("Reload"), tr("Reads the lesson files again"));
    connect(again, &QPushButton::clicked, this, &LearnWorkspace::reload);
    connect(folder, &QPushButton::clicked, this, [this] {
        m_worker.submit([](const std::stop_token& /*stop*/) {
            createFolder(ownLessonsFolder());
            return [] { QDesktopServices::openUrl(QUrl::fromLocalFile(toText(ownLessonsFolder()))); };
        });
    });
    QWidget* buttons = rowOf({folder, again});
    buttons->layout()->setContentsMargins(14, 1, 14, 9);
    m_sidebar = new QFrame;
    m_sidebar->setObjectName("sidebar");
    m_sidebar->setFixedWidth(fontMetrics().height() * 17);
    stackRows(m_sidebar, {m_list, buttons})->setContentsMargins(0, 6, 1, 0);
    return m_sidebar;
}

QLayout* LearnWorkspace::buildStage()
{
    m_graphs->setObjectName("transportBar");
    (new QHBoxLayout(m_graphs))->setContentsMargins(0, 1, 0, 0);
    m_graphs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    m_clear->setParent(m_view);
    m_clear->move(10, 10);
    m_clear->hide();
    auto* stage = new QVBoxLayout;
    stage->addWidget(m_banner);
    stage->addWidget(m_controls);
    stage->addWidget(m_view, 68);
    stage->addWidget(m_graphs, 32);
    stage->addWidget(m_transport);
    return stage;
}

void LearnWorkspace::connectParts()
{
    connect(m_previous, &QAction::triggered, this, [this] { showPage(m_page - 1); });
    connect(m_next, &QAction::triggered, this, [this] { showPage(m_page + 1); });
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && item->parent() != nullptr)
            showPage(item->data(0, Qt::UserRole).toInt());
    });
    connect(m_controls, &LessonControls::edited, this, [this](const std::string& setting, const Json& value) {
        m_settings[setting] = value;
        launch();
    });
    connect(m_view, &SceneView::drawn, this, [this](const std::vector<DrawnPoint>& points) {
        m_drawn.insert(m_drawn.end(), points.begin(), points.end());
        launch();
    });
    connect(m_clear, &QPushButton::clicked, this, [this] {
        m_drawn.clear();
        launch();
    });
    connect(m_open, &QPushButton::clicked, this, &LearnWorkspace::carryOn);
    connect(&m_controller, &RunControl::progressed, this, &LearnWorkspace::refresh);
    connect(m_transport, &TransportBar::scrubbed, this, [this](int step) {
        m_scrubbedTo = step + 1 < std::ssize(m_controller.scenes()) ? std::optional(step) : std::nullopt;
        refresh();
    });
    connect(m_transport, &TransportBar::resumed, this, [this] { m_scrubbedTo.reset(); });
    connect(&m_controller, &RunControl::failed, m_banner, &Banner::showFailure);
    connect(&m_worker, &Worker::failed, m_banner, &Banner::showFailure);
}

QList<QAction*> LearnWorkspace::runActions() const
{
    return m_transport->actions() << m_previous << m_next;
}

void LearnWorkspace::reload()
{
    const Syllabus syllabus = listLessons();
    m_lessons = syllabus.lessons;
    m_pages.clear();
    {
        const QSignalBlocker quiet(m_list);
        m_list->clear();
        QFont bold = m_list->font();
        bold.setWeight(QFont::DemiBold);
        for (std::size_t index = 0; index < m_lessons.size(); ++index) {
            auto* heading = new QTreeWidgetItem(m_list, {QString::fromStdString(m_lessons[index].title)});
            heading->setFont(0, bold);
            heading->setFlags(Qt::ItemIsEnabled);
            for (std::size_t place = 0; const LessonPage& each : m_lessons[index].pages) {
                auto* item = new QTreeWidgetItem(heading, {QString::fromStdString(each.title)});
                item->setData(0, Qt::UserRole, static_cast<int>(m_pages.size()));
                item->setToolTip(0, "<qt>" + item->text(0).toHtmlEscaped());
                m_pages.emplace_back(index, place++);
            }
        }
        m_list->expandAll();
    }
    const int wanted = m_page >= 0 ? m_page : QSettings().value(lessonPageKey).toInt();
    m_page = -1;
    showPage(std::min(std::max(wanted, 0), static_cast<int>(m_pages.size()) - 1));
    if (!syllabus.problems.empty())
        m_banner->showFailure(QString::fromStdString(fmt::to_string(fmt::join(syllabus.problems, "\n"))));
}

void LearnWorkspace::showPage(int number)
{
    if (number < 0 || number >= std::ssize(m_pages))
        return;
    m_page = number;
    QSettings().setValue(lessonPageKey, number);
    const auto [index, place] = m_pages[static_cast<std::size_t>(number)];
    const QSignalBlocker quiet(m_list);
    m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(index))->child(static_cast<int>(place)));
    m_previous->setEnabled(number > 0);
    m_next->setEnabled(number + 1 < std::ssize(m_pages));
    m_settings = page().settings;
    m_drawn.clear();
    m_text->display(page());
    m_controls->display(page(), m_settings);
    m_view->display(nullptr);
    launch();
}

void LearnWorkspace::launch()
{
    m_banner->hide();
    m_scrubbedTo.reset();
    m_clear->setVisible(!m_drawn.empty());
    m_controller.start(*page().experiment, m_settings, {lesson().file.parent_path(), m_drawn});
}

void LearnWorkspace::refresh()
{
    const auto& scenes = m_controller.scenes();
    if (scenes.empty())
        return;
    const int last = static_cast<int>(scenes.size()) - 1;
    const int shown = std::min(m_scrubbedTo.value_or(last), last);
    m_view->display(scenes[static_cast<std::size_t>(shown)]);
    showGraphs(m_view->scene()->graphs);
    m_transport->showPosition(shown, shown, last);
}

void LearnWorkspace::showGraphs(const std::vector<Graph>& graphs)
{
    m_graphs->setVisible(!graphs.empty());
    while (std::cmp_greater(m_plots.size(), graphs.size()))
        delete m_plots.takeLast();
    for (qsizetype index = 0; const Graph& graph : graphs) {
        QStringList names;
        std::vector<CurvePlot::Series> series;
        double end = 0;
        for (const Graph::Curve& curve : graph.curves) {
            names << QString::fromStdString(curve.name);
            series.push_back({{curve.x.begin(), curve.x.end()}, {curve.y.begin(), curve.y.end()}});
            end = std::max(end, curve.x.empty() ? 0 : curve.x.back());
        }
        const QString title = QString::fromStdString(graph.title);
        if (const QString identity = title + names.join('\n');
            index == m_plots.size() || m_plots[index]->objectName() != identity) {
            while (m_plots.size() > index)
                delete m_plots.takeLast();
            m_plots << new CurvePlot(title, names);
            m_plots.back()->setObjectName(identity);
            m_plots.back()->setNumberFormat('g', 3);
            m_plots.back()->preferLogarithmic(graph.logarithmic ? 2 : 0);
            qobject_cast<QBoxLayout*>(m_graphs->layout())->addWidget(m_plots.back(), 1);
        }
        m_plots[index++]->displayNamed(series, end);
    }
}

void LearnWorkspace::carryOn()
{
    if (m_page < 0)
        return;
    if (!page().workspace.empty()) {
        emit workspaceChosen(lesson().file.parent_path() / page().workspace);
        return;
    }
    const Figures figures = m_view->scene() ? m_view->scene()->figures : Figures();
    m_worker.submit([=, this, page = page(), settings = m_settings,
                     folder = lesson().file.parent_path()](const std::stop_token& /*stop*/) {
        const auto& convert = page.experiment->carryOn;
        return [=, this, setup = convert ? std::optional(convert(settings, folder, figures)) : std::nullopt] {
            emit carriedOn(page, setup);
        };
    });
}

void LearnWorkspace::setPresenting(bool presenting)
{
    m_sidebar->setVisible(!presenting);
    m_buttons->setVisible(!presenting);
    m_transport->setVisible(!presenting);
    // In proportion to the screen, so that a page fills it alike on any projector.
    const int usual = QFontInfo(QApplication::font()).pixelSize();
    const int size = presenting ? std::max(screen()->size().height() / 46, usual + 3) : usual;
    setStyleSheet(QString("* { font-size: %1px; } #lessonText { font-size: %2px; }")
                      .arg(size)
                      .arg(presenting ? size * 9 / 8 : size + 1));
    qDeleteAll(std::exchange(m_plots, {})); // they measure their margins once
    refresh();
    m_view->setFocus();
}

void LearnWorkspace::saveWith(const QString& filter, const char* suffix,
                              const std::function<StagedFile(const Path&)>& write)
{
    askWhereToSave(this, tr("Export"), filter, lesson().file.stem() += suffix, [=, this](const Path& file) {
        m_worker.submit([=, this](const std::stop_token& /*stop*/) {
            write(file).commit();
            return [=, this] { m_banner->showNotice(tr("Saved %1.").arg(toText(file))); };
        });
    });
}

void LearnWorkspace::exportRun()
{
    if (m_controller.scenes().empty())
        return;
    saveWith(animationFilter(), ".gif", [scenes = m_controller.scenes()](const Path& file) {
        std::vector<Bitmap> frames(std::min<std::size_t>(scenes.size(), mostAnimationFrames));
        for (std::size_t i = 0; i < frames.size(); ++i)
            frames[i] = onPaper(*scenes[i * (scenes.size() - 1) / std::max<std::size_t>(frames.size() - 1, 1)], 1);
        return stageAnimation(file, frames);
    });
}

void LearnWorkspace::exportFigure()
{
    const std::shared_ptr<const Scene> scene = m_view->scene();
    if (!scene)
        return;
    if (page().experiment->name != "restore") {
        saveWith(writablePictureFilter(), ".png",
                 [scene](const Path& file) { return stagePicture(file, {toImage(onPaper(*scene, 2))}); });
        return;
    }
    Figure figure;
    for (const Panel& panel : scene->panels) {
        if (!panel.image.empty())
            figure.panels.push_back({QString::fromStdString(panel.title), toQImage(renderPicture(panel.image))});
    }
    figure.detail = Figure::detailAround({0.45, 0.45}, figure.panels.front().picture.size());
    saveWith(figureFilter(), ".png", [figure](const Path& file) { return figure.stage(file); });
}

void LearnWorkspace::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(m_stale, false))
        reload();
    else if (std::exchange(m_resumeWhenShown, false))
        m_controller.run();
}

void LearnWorkspace::hideEvent(QHideEvent* event)
{
    if (event->spontaneous())
        return;
    m_resumeWhenShown = m_controller.state() == RunControl::State::Running;
    m_controller.pause();
}

} // namespace priorscope::ui
