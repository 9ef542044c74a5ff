#include "ui/analyse/analyse_workspace.h"

#include "engine/pictures/samples.h"
#include "ui/analyse/board.h"
#include "ui/analyse/export_menu.h"
#include "ui/analyse/prior_picker.h"
#include "ui/analyse/views/problem_view.h"
#include "ui/analyse/views/views.h"
#include "ui/restore/picture_panel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/stored_controls.h"
#include "ui/widgets/transport_bar.h"

#include <QBoxLayout>
#include <QHideEvent>
#include <QPushButton>
#include <QSpinBox>
#include <QStackedWidget>

namespace priorscope::ui {
namespace {

QStringList titlesOf(const std::vector<View*>& views)
{
    QStringList titles;
    for (const View* view : views)
        titles << view->info().title;
    return titles;
}

} // namespace

AnalyseWorkspace::AnalyseWorkspace(PriorLibrary& library, ProblemSource problem, QWidget* parent)
    : QWidget(parent), m_library(library), m_problem(std::move(problem)), m_uncertainty(makeUncertaintyView()),
      m_comparison(makeCompareView()),
      m_views{makeSamplesView(),    makeModesView(), makeEigenimageView(), makeLandscapeView(), makeSliceView(),
              makeCompletionView(), m_uncertainty,   makeInsideView(),     m_comparison},
      m_choice(new Segments(titlesOf(m_views))), m_explanation(plainLabel({}, "note")), m_banner(new Banner),
      m_board(new Board), m_transport(new TransportBar(m_controller)), m_plotPages(new QStackedWidget),
      m_priors(new PriorPicker(library)), m_scale(new NumberSlider(tr("Noise scale σ"), {2, 80, true})),
      m_pictureSection(new QWidget), m_pictures(new PicturePanel), m_region(new RegionPicker("part", 64)),
      m_seed(new QSpinBox), m_export(new ExportMenu(*m_board, m_controller, this))
{
    m_plotPages->setObjectName("plots");
    m_plotPages->setFixedWidth(fontMetrics().height() * 18);
    for (const View* each : m_views)
        m_plotPages->addWidget(buildPlots(*each));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(buildSidebar());
    row->addLayout(buildMiddle(), 1);
    row->addWidget(m_plotPages);

    m_priors->setIndices({std::max(library.indexOf("mnist-mu1"), 0)});
    m_transport->setFullSpeed(true);
    connectParts();
    showView();
}

QWidget* AnalyseWorkspace::buildSidebar()
{
    m_scale->setToolTip(tr("The level of noise that a prior with a noise scale is taken at, on the 0…255 scale."));
    m_scale->offerAutomatic(true);
    m_scale->setValue(25);
    m_scale->setValue(std::nullopt);
    m_priors->layout()->addWidget(m_scale);

    auto* picture = new QVBoxLayout(m_pictureSection);
    picture->setContentsMargins(14, 0, 14, 11);
    picture->setSpacing(0);
    picture->addWidget(m_pictures);
    picture->addWidget(m_region);
    m_pictures->layout()->setContentsMargins(0, 10, 0, 8);

    auto* settings = new QWidget;
    auto* stack = new QVBoxLayout(settings);
    stack->setContentsMargins(0, 0, 0, 0);
    stack->setSpacing(0);
    for (View* each : m_views)
        stack->addWidget(each);

    m_seed->setObjectName("seed");
    m_seed->setAccessibleName(tr("Seed"));
    m_seed->setPrefix(tr("Seed "));
    m_seed->setRange(0, 999'999);
    m_seed->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_seed->setKeyboardTracking(false);
    m_seed->setToolTip(helpText(seedInfo));
    auto* next = new QPushButton(tr("Next"));
    next->setToolTip(tr("Runs again with other noise"));
    connect(next, &QPushButton::clicked, m_seed, &QSpinBox::stepUp);
    QPushButton* exporting = button({}, tr("Export"), tr("Saves the view, the run, a plot or a picture"));
    exporting->setMenu(m_export);
    auto* footer = new QHBoxLayout;
    footer->setSpacing(6);
    footer->addWidget(m_seed, 1);
    footer->addWidget(next);
    footer->addWidget(exporting, 1);
    return sidebar({m_priors, settings, m_pictureSection}, footer, fontMetrics().height() * 18);
}

QLayout* AnalyseWorkspace::buildMiddle()
{
    m_choice->setObjectName("view");
    for (int index = 0; const View* each : m_views)
        m_choice->button(index++)->setToolTip("<qt>" + each->info().explanation);
    m_explanation->setWordWrap(true);
    m_explanation->setAlignment(Qt::AlignTop);
    auto* bar = new QFrame;
    bar->setObjectName("viewBar");
    auto* top = new QVBoxLayout(bar);
    top->setContentsMargins(12, 8, 12, 9);
    top->addWidget(m_choice);
    top->addWidget(m_explanation);

    auto* middle = new QVBoxLayout;
    middle->addWidget(bar);
    middle->addWidget(m_banner);
    middle->addWidget(m_board, 1);
    middle->addWidget(m_transport);
    return middle;
}

QWidget* AnalyseWorkspace::buildPlots(const View& view)
{
    const ViewInfo& info = view.info();
    const bool fractional = !info.fractionalAxis.isEmpty();
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(1, 0, 0, 6);
    column->setSpacing(0);
    const auto pick = [this](double x) {
        if (const auto moment = m_controller.recording()->nearX(x))
            showStep(moment->step);
    };
    m_plots.emplace_back();
    for (const PlotInfo& wanted : info.plots) {
        auto* plot = new CurvePlot(wanted.title, QStringList(PriorPicker::mostPriors, {}));
        plot->setToolTip(wanted.help);
        plot->setEmptyText(wanted.whenEmpty);
        plot->setAxis(fractional ? info.fractionalAxis : info.unit, fractional);
        plot->preferLogarithmic(wanted.logarithmic ? 10 : 0);
        if (wanted.target)
            plot->setTarget(*wanted.target);
        connect(plot, &CurvePlot::picked, this, pick);
        if (fractional)
            connect(plot, &CurvePlot::hovered, this, pick);
        column->addWidget(plot, 1);
        m_plots.back().push_back(plot);
    }
    column->addStretch(info.plots.size() == 1 ? 1 : 0);
    return page;
}

void AnalyseWorkspace::connectParts()
{
    for (const View* each : m_views) {
        connect(each, &View::edited, this, &AnalyseWorkspace::launch);
        connect(each, &View::adjusted, this, [this](bool resume) {
            m_scrubbedTo.reset();
            m_controller.wake(resume);
        });
    }
    connect(m_choice, &Segments::changed, this, &AnalyseWorkspace::showView);
    connect(m_priors, &PriorPicker::edited, this, &AnalyseWorkspace::launch);
    connect(m_scale, &NumberSlider::edited, this, &AnalyseWorkspace::launch);
    connect(m_region, &RegionPicker::edited, this, &AnalyseWorkspace::launch);
    connect(m_seed, &QSpinBox::valueChanged, this, &AnalyseWorkspace::launch);
    const auto takePicture = [this](const Source& source) {
        m_source = source;
        m_region->setPicture(source.picture.pixels, source.scale.range, source.input.sheet);
        if (!view().usesPicture() && source.isOwn())
            m_banner->showNotice(tr("Opened %1. This view does not use a picture as it is set.").arg(source.name));
        else
            launch();
    };
    connect(m_pictures, &PicturePanel::opened, this, takePicture);
    connect(m_pictures, &PicturePanel::turned, this, takePicture);

    connect(&m_controller, &RunControl::progressed, this, &AnalyseWorkspace::showProgress);
    m_plotDelay.setSingleShot(true);
    m_plotDelay.setInterval(std::chrono::milliseconds(200));
    connect(&m_plotDelay, &QTimer::timeout, this, &AnalyseWorkspace::refresh);
    connect(&m_controller, &RunControl::stateChanged, this, [this] {
        refresh();
        emit statusChanged(m_controller.stateText());
    });
    connect(m_transport, &TransportBar::scrubbed, this, &AnalyseWorkspace::showStep);
    connect(m_transport, &TransportBar::resumed, this, [this] { showStep(std::nullopt); });
    connect(m_board, &Board::touched, this, [this](QPointF position, bool first) { view().touch(position, first); });
    connect(m_board, &Board::readoutChanged, this, &AnalyseWorkspace::readoutChanged);

    connect(m_export, &ExportMenu::saved, this,
            [this](const QString& file) { m_banner->showNotice(tr("Saved %1.").arg(file)); });
    connect(m_export, &ExportMenu::failed, m_banner, &Banner::showFailure);
    connect(m_pictures, &PicturePanel::failed, m_banner, &Banner::showFailure);
    connect(&m_controller, &RunControl::failed, m_banner, &Banner::showFailure);
    connect(&m_library, &PriorLibrary::failed, this, [this](const QString& message) {
        if (isVisible())
            m_banner->showFailure(message);
    });
}

QList<QAction*> AnalyseWorkspace::runActions() const
{
    return m_transport->actions();
}

View& AnalyseWorkspace::view() const
{
    return *m_views.at(static_cast<std::size_t>(m_choice->current()));
}

std::function<void(Workspace&)> AnalyseWorkspace::storer() const
{
    const QPoint centre = m_region->specimens().region.center();
    const Json settings{{"view", view().info().title.toStdString()}, {"seed", m_seed->value()},
                        {"scale", fieldToJson(m_scale->value())},    {"controls", valuesOfControls(view())},
                        {"region", valuesOfControls(*m_region)},     {"centre", {centre.x(), centre.y()}}};
    return [settings, priors = m_priors->priors(), source = m_source](Workspace& workspace) {
        Json stored = settings;
        stored["input"] = source.input.stack ? source.input.storeIn(workspace) : Json();
        for (const PriorInfo& prior : priors)
            stored["priors"].push_back(workspace.attach(choiceOf(prior), source.picture.pixels.channels()));
        workspace.setSection("analyse", stored);
    };
}

Worker::Delivery AnalyseWorkspace::load(const Workspace& workspace, const Path& folder)
{
    const Json stored = workspace.section("analyse");
    if (stored.empty())
        return [] {};
    std::vector<PriorChoice> priors;
    for (const Json& prior : stored.at("priors"))
        priors.push_back(workspace.unpackPrior(prior));
    if (priors.empty())
        throw Error("it names no prior to analyse");
    const Source source =
        stored.at("input").is_null() ? Source() : Source(Input::load(stored.at("input"), workspace, folder));

    const auto show =
        [this, source, title = QString::fromStdString(stored.at("view")), seed = stored.at("seed").get<int>(),
         scale = fieldFromJson<std::optional<double>>(stored.at("scale"), scaleInfo), controls = stored.at("controls"),
         region = stored.at("region"),
         centre = QPoint(stored.at("centre").at(0), stored.at("centre").at(1))](const std::vector<int>& indices) {
            chooseView(title);
            m_priors->setIndices(indices);
            m_suitedDataset = m_library.at(indices.front()).dataset;
            if (source.input.stack) {
                m_source = source;
                m_pictures->display(source);
                setControls(*m_region, region);
                m_region->setPicture(source.picture.pixels, source.scale.range, source.input.sheet, centre);
            }
            m_seed->setValue(seed);
            m_scale->setValue(scale);
            setControls(view(), controls);
            launch();
        };
    return [=, this] { m_library.admit(priors, this, show); };
}

void AnalyseWorkspace::chooseView(const QString& title)
{
    m_choice->setCurrent(std::max(static_cast<int>(titlesOf(m_views).indexOf(title)), 0));
}

void AnalyseWorkspace::showUncertainty(QPoint centre)
{
    showProblem(m_uncertainty, centre);
}

void AnalyseWorkspace::showComparison(QPoint centre)
{
    showProblem(m_comparison, centre);
}

void AnalyseWorkspace::showProblem(ProblemView* wanted, QPoint centre)
{
    m_choice->setCurrent(static_cast<int>(std::ranges::find(m_views, wanted) - m_views.begin()));
    takeProblem(centre);
    launch();
}

void AnalyseWorkspace::showView()
{
    for (View* each : m_views)
        each->setVisible(each == &view());
    const bool hadOtherPriors = std::exchange(m_problemView, dynamic_cast<ProblemView*>(&view())) == nullptr;
    if (hadOtherPriors)
        m_otherPriors = m_priors->indices();
    m_priors->setIndices(m_otherPriors);
    if (m_problemView != nullptr)
        takeProblem({});
    const ViewInfo& info = view().info();
    m_explanation->setText(info.explanation);
    m_transport->setUnit(info.unit);
    m_plotPages->setCurrentIndex(m_choice->current());
    m_plotPages->setVisible(!info.plots.empty());
    m_export->setView(info.title, m_plots.at(static_cast<std::size_t>(m_choice->current())));
    m_board->display(nullptr, tr("Starting…"));
    launch();
}

void AnalyseWorkspace::takeProblem(std::optional<QPoint> centre)
{
    const std::optional<RestoreRequest> problem = m_problem();
    m_problemView->setProblem(problem, centre);
    if (!problem)
        return;
    std::vector indices{std::max(m_library.indexOf(problem->options.prior.name), 0)};
    for (const std::string& rival : m_problemView->rivals()) {
        if (const int index = m_library.indexOf(rival); index >= 0 && index != indices.front())
            indices.push_back(index);
    }
    m_priors->setIndices(indices);
}

bool AnalyseWorkspace::suitSample(const PriorInfo& prior)
{
    // The user's own picture always stays, and so does a sample that they chose for this prior's data.
    const bool own = !m_source.picture.pixels.empty() && m_source.isOwn();
    if (own || std::exchange(m_suitedDataset, prior.dataset) == prior.dataset)
        return false;
    const std::vector<Sample> samples = listSamples();
    const auto sheet = std::ranges::find_if(
        samples, [&](const Sample& sample) { return std::ranges::contains(sample.datasets, prior.dataset); });
    const bool keeps = !m_source.picture.pixels.empty() && (!m_source.input.sheet || prior.dataset.empty());
    if (sheet == samples.end() && keeps)
        return false;
    m_pictures->openSample(sheet == samples.end() ? samples.front() : *sheet);
    return true;
}

void AnalyseWorkspace::launch()
{
    const std::vector<PriorInfo> priors = m_priors->priors();
    m_pictureSection->setVisible(view().usesPicture());
    m_scale->setVisible(view().info().usesScale && std::ranges::any_of(priors, hasNoiseScale, &PriorInfo::family));
    m_stale = !isVisible();
    if (m_stale)
        return;
    m_banner->hide();
    m_scrubbedTo.reset();
    const bool waiting = view().usesPicture() && (suitSample(priors.front()) || m_source.picture.pixels.empty());
    const Inputs inputs{m_region->specimens(),
                        m_scale->value(),
                        static_cast<std::uint64_t>(m_seed->value()),
                        priors.front().family == PriorFamily::Generative,
                        std::ranges::contains(priors, PriorFamily::Structured, &PriorInfo::family),
                        static_cast<int>(priors.size())};
    const Recipe recipe = waiting ? Recipe() : view().prepare(inputs);
    if (&view() == m_comparison)
        emit timingStarted();
    m_controller.start(priors, recipe);
    if (!recipe)
        m_board->display(nullptr, waiting ? tr("Opening the picture…") : view().missingInput());
    refresh();
}

void AnalyseWorkspace::showStep(std::optional<int> step)
{
    m_scrubbedTo = step && *step < m_controller.recording()->count() - 1 ? step : std::nullopt;
    refresh();
}

void AnalyseWorkspace::showProgress()
{
    // Plots are slow to draw, and the run needs the cores.
    if (m_controller.state() != RunControl::State::Running) {
        refresh();
        return;
    }
    refreshBoard();
    if (!m_plotDelay.isActive())
        m_plotDelay.start();
}

void AnalyseWorkspace::refreshBoard()
{
    const auto recording = m_controller.recording();
    const int last = std::max(recording->count() - 1, 0);
    const std::shared_ptr<const Moment> moment = recording->nearStep(m_scrubbedTo.value_or(last));
    // The last run stays until the new one has something to show, or dragging a slider would flicker.
    if (moment)
        m_board->display(moment);
    m_transport->showPosition(m_scrubbedTo.value_or(last), moment ? moment->step : 0, last);
}

void AnalyseWorkspace::refresh()
{
    refreshBoard();
    const auto recording = m_controller.recording();
    const double end = view().info().fractionalAxis.isEmpty() ? recording->count() - 1 : 1;
    const double cursor = m_board->moment() ? m_board->moment()->x : 0;
    for (std::size_t index = 0; CurvePlot* plot : m_plots.at(static_cast<std::size_t>(m_choice->current())))
        plot->displaySeries(recording->series(index++), recording->names(), end, cursor);
}

void AnalyseWorkspace::showEvent(QShowEvent* /*event*/)
{
    m_board->setFocus();
    if (m_problemView != nullptr && !m_problemView->holds(m_problem())) {
        takeProblem({});
        m_stale = true;
    }
    if (m_stale)
        launch();
    else if (std::exchange(m_resumeWhenShown, false))
        m_controller.run();
}

void AnalyseWorkspace::hideEvent(QHideEvent* event)
{
    if (event->spontaneous()) // the window was minimised, and a long run should go on
        return;
    m_resumeWhenShown = m_controller.state() == RunControl::State::Running;
    m_controller.pause();
}

} // namespace priorscope::ui
