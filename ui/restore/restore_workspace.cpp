#include "ui/restore/restore_workspace.h"

#include "engine/pictures/samples.h"
#include "ui/restore/damage_panel.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/plot_panel.h"
#include "ui/restore/solver_panel.h"
#include "ui/restore/view_bar.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/transport_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QPushButton>

namespace priorscope::ui {
namespace {

using State = RestoreController::State;

/// Beside the original, under another name, in a format that loses nothing.
Path suggestedFile(const Source& source, const QString& layerTitle)
{
    const bool restored = layerTitle == nameOf(Layer::Current);
    const Path stem = source.file.empty() ? toPath(source.name.toLower()) : Path(source.file).replace_extension();
    const std::string extension = lossOnSaving("any.png", source.picture).empty() ? ".png" : ".tif";
    return fmt::format("{}-{}{}", stem.string(), restored ? "restored" : layerTitle.toLower().toStdString(), extension);
}

} // namespace

RestoreWorkspace::RestoreWorkspace(PriorLibrary& library, QWidget* parent)
    : QWidget(parent), m_pictures(new PicturePanel), m_damage(new DamagePanel), m_solver(new SolverPanel(library)),
      m_viewer(new Viewer), m_viewBar(new ViewBar(*m_viewer)), m_banner(new Banner),
      m_transport(new TransportBar(m_controller)), m_plots(new PlotPanel),
      m_save(new QPushButton(tr("Save what is shown…")))
{
    auto* middle = new QVBoxLayout;
    middle->addWidget(m_viewBar);
    middle->addWidget(m_banner);
    middle->addWidget(m_viewer, 1);
    middle->addWidget(m_transport);
    m_plots->setFixedWidth(fontMetrics().height() * 18);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(buildSidebar());
    row->addLayout(middle, 1);
    row->addWidget(m_plots);
    connectParts();
    connect(&library, &PriorLibrary::failed, this, [this](const QString& message) {
        if (isVisible())
            m_banner->showFailure(message);
    });
    m_viewer->setFocus();
}

QWidget* RestoreWorkspace::buildSidebar()
{
    m_save->setEnabled(false);
    auto* uncertainty = new QPushButton(tr("How certain is this?"));
    uncertainty->setObjectName("uncertainty");
    uncertainty->setToolTip(tr("Samples the posterior, and shows where the restored picture can be trusted"));
    connect(uncertainty, &QPushButton::clicked, this, &RestoreWorkspace::uncertaintyRequested);
    auto* compare = new QPushButton(tr("Compare"));
    compare->setObjectName("compare");
    compare->setToolTip(tr("Runs several priors on this problem, side by side"));
    connect(compare, &QPushButton::clicked, this, &RestoreWorkspace::comparisonRequested);
    auto* questions = new QHBoxLayout;
    questions->addWidget(uncertainty);
    questions->addWidget(compare);
    auto* footer = new QVBoxLayout;
    footer->setSpacing(6);
    footer->addLayout(questions);
    footer->addWidget(m_save);
    return sidebar({m_pictures, m_damage, m_solver}, footer, m_damage->sizeHint().width() + 20);
}

void RestoreWorkspace::connectParts()
{
    connect(m_pictures, &PicturePanel::opened, this, &RestoreWorkspace::open);
    connect(m_damage, &DamagePanel::edited, this, &RestoreWorkspace::applySettings);
    connect(m_solver, &SolverPanel::edited, this, &RestoreWorkspace::applySettings);
    connect(m_solver, &SolverPanel::priorChosen, this, [this](const PriorInfo& prior) { adaptTo(prior, {}); });
    connect(m_save, &QPushButton::clicked, this, &RestoreWorkspace::browseToSave);

    connect(&m_controller, &RestoreController::progressed, this, &RestoreWorkspace::refresh);
    connect(&m_controller, &RestoreController::stateChanged, this, &RestoreWorkspace::showStatus);
    connect(m_viewBar, &ViewBar::layersChanged, this, &RestoreWorkspace::refresh);
    connect(m_transport, &TransportBar::scrubbed, this, &RestoreWorkspace::showIteration);
    connect(m_plots, &PlotPanel::picked, this, &RestoreWorkspace::showIteration);
    connect(m_transport, &TransportBar::resumed, this, [this] { showIteration(std::nullopt); });

    connect(m_pictures, &PicturePanel::failed, m_banner, &Banner::showFailure);
    connect(m_damage, &DamagePanel::failed, m_banner, &Banner::showFailure);
    connect(&m_controller, &RestoreController::failed, m_banner, &Banner::showFailure);
    connect(&m_rendering, &Worker::failed, m_banner, &Banner::showFailure);
    connect(&m_saving, &Worker::failed, m_banner, &Banner::showFailure);
}

QList<QAction*> RestoreWorkspace::runActions() const
{
    return m_transport->actions();
}

QList<QAction*> RestoreWorkspace::viewActions() const
{
    return m_viewBar->actions();
}

void RestoreWorkspace::open(const Source& source)
{
    // A sample is there to be watched, and the user's own picture to be restored.
    if (const bool own = source.credit.isEmpty(); std::exchange(m_ownPicture, own) != own)
        m_transport->setFullSpeed(own);
    m_source = source;
    m_damage->prepareFor(source);
    prepareRun();
    m_controller.open(source, m_damage->settings(), m_solver->options());
    m_viewer->fit();
    emit titleChanged(source.name);
}

void RestoreWorkspace::usePrior(const PriorInfo& prior, const Image& examples)
{
    m_solver->choose(prior);
    adaptTo(prior, examples);
}

std::optional<RestoreRequest> RestoreWorkspace::request() const
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    if (!problem || !problem->damage.missingInput().isEmpty())
        return std::nullopt;
    return problem->request(m_damage->settings().kind.sigma, m_solver->options());
}

void RestoreWorkspace::adaptTo(const PriorInfo& prior, const Image& examples)
{
    // The user's own picture always stays, but a sample gives way to one that the prior suits.
    if (m_ownPicture) {
        applySettings();
        return;
    }
    const std::vector<Sample> samples = listSamples();
    const auto sheet = std::ranges::find_if(
        samples, [&](const Sample& sample) { return std::ranges::count(sample.datasets, prior.dataset) > 0; });
    const Image& pixels = m_source.picture.pixels;
    if (sheet != samples.end() && QString::fromStdString(sheet->title) != m_source.name) {
        m_pictures->openSample(*sheet);
    } else if (sheet == samples.end() && !examples.empty()) {
        m_pictures->openSample(
            {"Held-out pictures", prior.dataset, [examples] { return Picture{examples}; }, {prior.dataset}});
    } else if (!pixels.empty() && std::ranges::count(prior.channels, pixels.channels()) == 0) {
        m_pictures->openSample(
            {m_source.name.toStdString(), m_source.credit.toStdString(),
             [pixels, channels = prior.channels.front()] { return Picture{withChannels(pixels, channels)}; }});
    } else {
        applySettings();
    }
}

void RestoreWorkspace::applySettings()
{
    prepareRun();
    m_controller.change(m_damage->settings(), m_solver->options());
}

void RestoreWorkspace::prepareRun()
{
    const DamageSettings damage = m_damage->settings();
    m_solver->prepareFor(damage.kind.task, damage.kind.task == Task::Demosaic ? 3 : m_source.picture.pixels.channels());
    m_scrubbedTo.reset();
    if (const QString prompt = damage.missingInput(); prompt.isEmpty())
        m_banner->hide();
    else
        m_banner->showNotice(prompt);
}

void RestoreWorkspace::showIteration(std::optional<int> iteration)
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    const std::optional<Frame> newest = problem ? problem->timeline.newest() : std::nullopt;
    const bool earlier = iteration && newest && *iteration < newest->record.index;
    m_scrubbedTo = earlier ? std::optional(std::max(*iteration, 0)) : std::nullopt;
    refresh();
}

void RestoreWorkspace::refresh()
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    if (!problem)
        return;
    const Timeline& timeline = problem->timeline;
    const std::vector<Iteration> records = timeline.records();
    const int last = records.empty() ? 0 : records.back().index;
    const std::optional<Frame> frame = timeline.frameNear(m_scrubbedTo.value_or(last));
    const int shown = frame ? std::min(frame->record.index, last) : 0;
    if (const std::optional<Frame> newest = timeline.newest()) {
        m_solver->showSettings(newest->settings);
        m_damage->showEstimatedSigma(newest->settings.sigma);
    }
    m_transport->showPosition(m_scrubbedTo.value_or(last), shown, last);
    m_plots->display(records, shown, timeline.changes(), problem->damage.simulate);
    m_viewBar->setOriginalAvailable(problem->damage.simulate);
    showStatus();

    m_rendering.submit([this, problem, frame, layer = m_viewBar->shownLayer(),
                        otherLayer = m_viewBar->otherLayer()](const std::stop_token& /*stop*/) {
        const Slide slide = m_renderer.render(layer, *problem, frame);
        const Slide other = otherLayer ? m_renderer.render(*otherLayer, *problem, frame) : Slide();
        return [this, problem, slide, other] {
            m_viewer->setSlides(slide, other);
            m_shownSource = problem->source;
            m_save->setEnabled(true);
        };
    });
}

void RestoreWorkspace::showStatus()
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    const std::optional<Frame> newest = problem ? problem->timeline.newest() : std::nullopt;
    const State state = m_controller.state();
    QString status = m_controller.stateText();
    if (state == State::Finished && m_controller.termination() == Termination::Converged)
        status = tr("Converged");
    if (state == State::Finished && m_controller.termination() == Termination::IterationLimit)
        status = tr("Reached the iteration limit");
    if (newest && !status.isEmpty()) {
        if (newest->record.scale > 0)
            status += tr(" · prior's noise scale %1").arg(newest->record.scale, 0, 'f', 1);
        status += tr(" · %1 s of computing").arg(newest->record.seconds, 0, 'f', 2);
    }
    emit statusChanged(status);
}

void RestoreWorkspace::browseToSave()
{
    if (!m_shownSource)
        return;
    const Slide slide = m_viewer->shown();
    askWhereToSave(
        this, tr("Save the picture that is shown"), writablePictureFilter(), suggestedFile(*m_shownSource, slide.title),
        [this, slide, original = m_shownSource->picture](const Path& file) { save(file, slide.image, original); });
}

void RestoreWorkspace::save(const Path& file, const DisplayImage& image, const Picture& original)
{
    m_saving.submit([this, file, image, original](const std::stop_token& /*stop*/) {
        const Picture picture = original.withPixels(image.values());
        const bool isMap = image.scale().falseColour;
        (isMap ? stageValues(file, image.values(), image.scale().render(image.values())) : stagePicture(file, picture))
            .commit();
        return [this, name = toText(file), loss = isMap ? std::string() : lossOnSaving(file, picture)] {
            m_banner->showNotice(tr("Saved %1. %2").arg(name, QString::fromStdString(loss)).trimmed());
            emit saved(name);
        };
    });
}

void RestoreWorkspace::copyShown() const
{
    if (m_shownSource)
        QApplication::clipboard()->setImage(m_viewer->shown().image.atZoom(1));
}

} // namespace priorscope::ui
