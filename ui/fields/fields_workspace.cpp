#include "ui/fields/fields_workspace.h"

#include "ui/analyse/board.h"
#include "ui/analyse/structured_exhibit.h"
#include "ui/fields/field_panel.h"
#include "ui/fields/field_plots.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"
#include "ui/widgets/segments.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSlider>
#include <QStackedWidget>

namespace priorscope::ui {
namespace {

constexpr std::array storedFiles{
    std::pair{"main", &FieldSettings::main}, std::pair{"companion", &FieldSettings::companion},
    std::pair{"initial", &FieldSettings::initial}, std::pair{"truth", &FieldSettings::truth}};

QStringList layerNames(Use use)
{
    using W = FieldsWorkspace;
    return (use == Use::Depth ? QStringList{W::tr("Colour map"), W::tr("Relief"), W::tr("Guide")}
                              : QStringList{W::tr("Colour wheel"), W::tr("Arrows"), W::tr("Warped frame")})
           << W::tr("Error") << W::tr("Inside");
}

/// Null for a baseline.
std::shared_ptr<const Moment> insideOf(const FieldJob& job, int step)
{
    const StructuredRun& run = job.refinement().run;
    const auto index = static_cast<std::size_t>(step);
    if (run.steps.at(index).filters.empty())
        return {};
    const Tile primal{{}, job.render(FieldLayer::Colours, run.steps[index].primal)};
    const QString name = toText(Path(job.settings().options.prior.value_or("")).filename());
    return std::make_shared<Moment>(Moment{step, 0, {name}, {structuredExhibit(run, index, primal)}});
}

} // namespace

FieldsWorkspace::FieldsWorkspace(QWidget* parent)
    : QWidget(parent), m_kind(new Segments({tr("Depth map"), tr("Optical flow")})), m_depth(new FieldPanel(Use::Depth)),
      m_flow(new FieldPanel(Use::Flow)), m_filter(new NumberSlider(tr("Filter to watch"), {1, 32})),
      m_save(new QPushButton(tr("Save the result…"))), m_layer(new Segments(layerNames(Use::Flow))),
      m_arrangement(new Segments({tr("Single"), tr("Wipe"), tr("Side by side")})), m_banner(new Banner),
      m_pages(new QStackedWidget), m_viewer(new Viewer), m_board(new Board), m_timeline(new QSlider(Qt::Horizontal)),
      m_position(plainLabel({}, "note")), m_plots(new FieldPlots)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(buildSidebar());
    row->addLayout(buildMiddle(), 1);
    row->addWidget(m_plots);
    connectParts();
    m_arrangement->setCurrent(static_cast<int>(Arrangement::Wipe));
    showLayer();
    showKind();
}

QWidget* FieldsWorkspace::buildSidebar()
{
    m_kind->setObjectName("kind");
    m_kind->setToolTip(tr("What to refine"));
    m_filter->setToolTip(tr("The filter whose weights and dual variable are shown"));
    m_save->setToolTip(tr("Writes the refined map or flow, in its own units"));
    m_save->setObjectName("saveField");
    m_filter->setValue(1);
    m_filter->setContentsMargins(14, 0, 14, 0);
    auto* choice = new QWidget;
    startSection(choice, tr("Refine"))->addWidget(m_kind);
    auto* panels = new QWidget;
    auto* stack = new QVBoxLayout(panels);
    stack->setContentsMargins(0, 0, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{m_depth, m_flow, m_filter})
        stack->addWidget(part);
    auto* footer = new QVBoxLayout;
    footer->addWidget(m_save);
    return sidebar({choice, panels}, footer, fontMetrics().height() * 18);
}

QLayout* FieldsWorkspace::buildMiddle()
{
    m_layer->setObjectName("fieldLayer");
    m_layer->setToolTip(tr("How to show the map or the flow"));
    m_arrangement->setToolTip(tr("How to compare the result with what came in"));
    m_timeline->setAccessibleName(tr("Step"));
    auto* bar = new QFrame;
    bar->setObjectName("viewBar");
    auto* top = new QHBoxLayout(bar);
    top->setContentsMargins(10, 7, 10, 7);
    top->addWidget(m_layer);
    top->addStretch();
    top->addWidget(m_arrangement);

    m_pages->addWidget(m_viewer);
    m_pages->addWidget(m_board);
    m_timeline->setObjectName("fieldSteps");
    m_timeline->setToolTip(tr("Scrub through the model's steps"));
    m_timeline->setRange(0, 0);
    m_timeline->setPageStep(1);
    m_position->setFixedWidth(fontMetrics().horizontalAdvance(tr("Step 00 of 00")));
    auto* steps = new QFrame;
    steps->setObjectName("transportBar");
    auto* bottom = new QHBoxLayout(steps);
    bottom->setContentsMargins(14, 12, 10, 12);
    bottom->setSpacing(10);
    bottom->addWidget(m_timeline, 1);
    bottom->addWidget(m_position);

    auto* middle = new QVBoxLayout;
    middle->addWidget(bar);
    middle->addWidget(m_banner);
    middle->addWidget(m_pages, 1);
    middle->addWidget(steps);
    return middle;
}

void FieldsWorkspace::connectParts()
{
    connect(m_kind, &Segments::changed, this, &FieldsWorkspace::showKind);
    connect(m_depth, &FieldPanel::edited, this, &FieldsWorkspace::launch);
    connect(m_flow, &FieldPanel::edited, this, &FieldsWorkspace::launch);
    connect(m_filter, &NumberSlider::edited, this, &FieldsWorkspace::launch);
    connect(m_layer, &Segments::changed, this, &FieldsWorkspace::showLayer);
    connect(m_arrangement, &Segments::changed, this,
            [this](int index) { m_viewer->setArrangement(static_cast<Arrangement>(index)); });
    connect(m_timeline, &QSlider::valueChanged, this, &FieldsWorkspace::refresh);
    connect(m_viewer, &Viewer::lineEdited, this, &FieldsWorkspace::refreshPlots);
    connect(m_viewer, &Viewer::readoutChanged, this, &FieldsWorkspace::readoutChanged);
    connect(m_board, &Board::readoutChanged, this, &FieldsWorkspace::readoutChanged);
    connect(m_save, &QPushButton::clicked, this, &FieldsWorkspace::browseToSave);
    for (const Worker* worker : {&m_refining, &m_rendering, &m_saving})
        connect(worker, &Worker::failed, m_banner, &Banner::showFailure);
    connect(&m_refining, &Worker::failed, this, [this] { take(nullptr); });
}

FieldPanel& FieldsWorkspace::panel() const
{
    return m_kind->current() == 0 ? *m_depth : *m_flow;
}

FieldLayer FieldsWorkspace::layer() const
{
    return static_cast<FieldLayer>(m_layer->current());
}

std::function<void(Workspace&)> FieldsWorkspace::storer() const
{
    return [settings = panel().settings()](Workspace& workspace) {
        const std::string method = settings.options.prior.value_or(defaultModel(settings.use));
        const bool baseline = std::ranges::contains(baselinesFor(settings.use), method);
        Json stored{{"use", nameOf(settings.use)},
                    {"sigma", fieldToJson(settings.sigma)},
                    {"lambda", fieldToJson(settings.options.lambda)},
                    {"prior", baseline ? Json(method) : workspace.attach(PriorChoice(method), 1)}};
        for (const auto& [name, file] : storedFiles)
            stored[name] = workspace.attach(settings.*file);
        workspace.setSection("depth-and-flow", stored);
    };
}

Worker::Delivery FieldsWorkspace::load(const Workspace& workspace)
{
    const Json stored = workspace.section("depth-and-flow");
    if (stored.empty())
        return [] {};
    const auto number = [&](const char* name) {
        return fieldFromJson<std::optional<double>>(stored.at(name), {name, {}});
    };
    FieldSettings settings{.use = stored.at("use") == nameOf(Use::Flow) ? Use::Flow : Use::Depth,
                           .sigma = number("sigma"),
                           .options = {workspace.unpackPrior(stored.at("prior")).name, number("lambda")}};
    for (const auto& [name, file] : storedFiles)
        settings.*file = workspace.unpack(stored.at(name));
    return [this, settings] {
        m_kind->setCurrent(settings.use == Use::Depth ? 0 : 1);
        panel().display(settings);
    };
}

void FieldsWorkspace::useModel(const PriorInfo& model)
{
    m_kind->setCurrent(model.use == Use::Depth ? 0 : 1);
    panel().chooseModel(model.name);
}

void FieldsWorkspace::showKind()
{
    m_depth->setVisible(&panel() == m_depth);
    m_flow->setVisible(&panel() == m_flow);
    for (int index = 0; const QString& name : layerNames(panel().settings().use))
        m_layer->button(index++)->setText(name);
    launch();
}

void FieldsWorkspace::showLayer()
{
    const bool inside = layer() == FieldLayer::Inside;
    m_pages->setCurrentIndex(inside ? 1 : 0);
    m_filter->setVisible(inside);
    m_plots->setVisible(!inside);
    m_arrangement->setEnabled(!inside);
    if (inside && (!m_job || !m_job->settings().options.watchedFilter))
        launch();
    else
        refresh();
}

void FieldsWorkspace::showEvent(QShowEvent* /*event*/)
{
    m_depth->listModels();
    m_flow->listModels();
    if (m_stale)
        launch();
}

void FieldsWorkspace::launch()
{
    m_stale = !isVisible();
    if (m_stale)
        return;
    // The last result stays in view meanwhile, but it must not be saved for the new one.
    m_job.reset();
    m_save->setEnabled(false);
    m_refining.cancel();
    m_banner->hide();
    if (const QString prompt = panel().missingInput(); !prompt.isEmpty()) {
        take(nullptr);
        m_banner->showNotice(prompt);
        return;
    }
    FieldSettings settings = panel().settings();
    if (layer() == FieldLayer::Inside)
        settings.options.watchedFilter = qRound(m_filter->value().value_or(1)) - 1;
    emit statusChanged(tr("Refining…"));
    m_refining.submit([this, settings](const std::stop_token& stop) {
        return [this, job = std::make_shared<const FieldJob>(settings, stop)] { take(job); };
    });
}

void FieldsWorkspace::take(std::shared_ptr<const FieldJob> job)
{
    m_job = std::move(job);
    m_save->setEnabled(m_job != nullptr);
    if (!m_job) {
        m_rendering.cancel();
        m_viewer->setSlides({}, {});
        m_board->display(nullptr);
        m_plots->clear();
        emit statusChanged({});
        return;
    }
    const bool depth = m_job->settings().use == Use::Depth;
    const Refinement& refinement = m_job->refinement();
    for (const auto& [needy, available] :
         {std::pair{FieldLayer::Evidence, m_job->hasGuide()}, {FieldLayer::Error, !m_job->truth().empty()}}) {
        m_layer->button(static_cast<int>(needy))->setEnabled(available);
        if (!available && layer() == needy)
            m_layer->setCurrent(0);
    }
    if (depth)
        m_depth->showEstimatedSigma(refinement.sigma);
    if (const QSizeF size(refinement.initial.width(), refinement.initial.height());
        size != m_viewer->shown().image.size())
        m_viewer->setLine({0.1 * size.width(), 0.6 * size.height(), 0.9 * size.width(), 0.6 * size.height()});
    if (const auto filters = static_cast<double>(refinement.run.steps.back().filters.size()); filters > 1)
        m_filter->setSliderRange(1, filters);
    {
        const QSignalBlocker quiet(m_timeline);
        const bool atEnd = m_timeline->value() == m_timeline->maximum();
        m_timeline->setMaximum(m_job->lastStep());
        if (atEnd)
            m_timeline->setValue(m_job->lastStep());
    }

    QString status = tr("Refined in %1 s").arg(refinement.seconds, 0, 'f', 2);
    if (const std::vector<double>& errors = m_job->errors(); !errors.empty())
        status += depth ? tr(" · RMS error %1").arg(figure(errors.back()))
                        : tr(" · end-point error %1, from %2").arg(figure(errors.back()), figure(errors.front()));
    emit statusChanged(status);
    refresh();
}

void FieldsWorkspace::refresh()
{
    if (!m_job)
        return;
    const int step = m_timeline->value();
    m_position->setText(tr("Step %1 of %2").arg(step).arg(m_job->lastStep()));
    refreshPlots();
    m_rendering.submit([this, job = m_job, step, layer = layer()](const std::stop_token& /*stop*/) -> Worker::Delivery {
        if (layer == FieldLayer::Inside)
            return [this, moment = insideOf(*job, step)] {
                m_board->display(moment, tr("A baseline has no inside to show."));
            };
        return [this, slides = job->slides(layer, step)] { m_viewer->setSlides(slides.first, slides.second); };
    });
}

void FieldsWorkspace::refreshPlots()
{
    if (m_job)
        m_plots->display(*m_job, m_timeline->value(), m_viewer->line());
}

void FieldsWorkspace::browseToSave()
{
    if (!m_job)
        return;
    const bool depth = m_job->settings().use == Use::Depth;
    const QString filter = depth ? tr("Depth maps (*.png *.tif *.tiff *.pgm *.pfm *.npy)") : tr("Flows (*.flo)");
    askWhereToSave(this, tr("Save the result"), filter, m_job->suggestedFile(), [this, job = m_job](const Path& file) {
        m_saving.submit([this, job, file](const std::stop_token& /*stop*/) {
            job->save(file);
            return [this, name = toText(file)] {
                m_banner->showNotice(tr("Saved %1.").arg(name));
                emit saved(name);
            };
        });
    });
}

} // namespace priorscope::ui
