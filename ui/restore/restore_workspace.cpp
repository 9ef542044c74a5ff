#include "ui/restore/restore_workspace.h"

#include "engine/pictures/samples.h"
#include "ui/restore/batch_dialog.h"
#include "ui/restore/damage_panel.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/plot_panel.h"
#include "ui/restore/run_status.h"
#include "ui/restore/solver_panel.h"
#include "ui/restore/sweep_dialog.h"
#include "ui/restore/view_bar.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/transport_bar.h"

#include <QApplication>
#include <QBoxLayout>

#include <QPushButton>
#include <QSettings>

namespace priorscope::ui {
namespace {

constexpr const char* priorKey = "prior";
constexpr const char* arrangementKey = "arrangement";

} // namespace

RestoreWorkspace::RestoreWorkspace(PriorLibrary& library, QWidget* parent)
    : QWidget(parent), m_library(library), m_pictures(new PicturePanel), m_damage(new DamagePanel(m_history)),
      m_solver(new SolverPanel(library)), m_viewer(new Viewer), m_viewBar(new ViewBar(*m_viewer)), m_banner(new Banner),
      m_transport(new TransportBar(m_controller)), m_plots(new PlotPanel),
      m_save(button("save", tr("Save…"), tr("Saves the layer that is shown"))),
      m_useAsInput(button("useAsInput", tr("Use as input"),
                          tr("Makes this result the picture to restore, for another kind of damage")))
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
    m_useAsInput->setEnabled(false);
    QPushButton* uncertainty = button("uncertainty", tr("How certain is this?"),
                                      tr("Samples the posterior, and shows where the restored picture can be trusted"));
    QPushButton* compare = button("compare", tr("Compare"), tr("Runs several priors on this problem, side by side"));
    QPushButton* batch = button("batch", tr("Batch…"), tr("Applies these settings to a folder of pictures"));
    connect(uncertainty, &QPushButton::clicked, this, &RestoreWorkspace::uncertaintyRequested);
    connect(compare, &QPushButton::clicked, this, &RestoreWorkspace::comparisonRequested);
    connect(batch, &QPushButton::clicked, this, &RestoreWorkspace::restoreFolder);
    auto* footer = new QVBoxLayout;
    footer->setSpacing(6);
    footer->addWidget(rowOf({uncertainty, compare}));
    footer->addWidget(rowOf({m_useAsInput, batch, m_save}));
    return sidebar({m_pictures, m_damage, m_solver}, footer, m_damage->sizeHint().width() + 20);
}

void RestoreWorkspace::connectParts()
{
    connect(m_pictures, &PicturePanel::opened, this, &RestoreWorkspace::open);
    connect(m_pictures, &PicturePanel::turned, this, &RestoreWorkspace::turnTo);
    connect(&m_history, &History::returnedTo, this, &RestoreWorkspace::returnTo);
    connect(m_damage, &DamagePanel::edited, this, &RestoreWorkspace::takeEdit);
    connect(m_damage, &DamagePanel::repainted, this, &RestoreWorkspace::applySettings);
    connect(m_solver, &SolverPanel::edited, this, &RestoreWorkspace::takeEdit);
    connect(m_solver, &SolverPanel::priorChosen, this, [this](const PriorInfo& prior) { adaptTo(prior, {}); });
    connect(m_save, &QPushButton::clicked, this, &RestoreWorkspace::browseToSave);
    connect(m_useAsInput, &QPushButton::clicked, this, &RestoreWorkspace::useAsInput);
    connect(m_solver, &SolverPanel::sweepRequested, this, &RestoreWorkspace::sweep);
    connect(m_viewer, &Viewer::stroked, m_damage, &DamagePanel::takeStroke);
    connect(m_damage, &DamagePanel::toolChanged, this, [this] {
        m_viewer->setBrush(m_damage->brush());
        refresh();
    });

    connect(&m_controller, &RestoreController::progressed, this, &RestoreWorkspace::refresh);
    connect(&m_controller, &RestoreController::stateChanged, this, [this](RunControl::State state) {
        constexpr double longSeconds = 10;
        const std::optional<Frame> newest =
            m_controller.problem() ? m_controller.problem()->timeline.newest() : std::nullopt;
        if (state == RunControl::State::Finished && m_ownPicture && newest && newest->record.seconds > longSeconds)
            markUnsaved(true);
        emit statusChanged(statusOf(m_controller));
    });
    connect(m_viewBar, &ViewBar::layersChanged, this, &RestoreWorkspace::refresh);
    connect(m_transport, &TransportBar::scrubbed, this, &RestoreWorkspace::showIteration);
    connect(m_plots, &PlotPanel::picked, this, &RestoreWorkspace::showIteration);
    connect(m_transport, &TransportBar::resumed, this, [this] { showIteration(std::nullopt); });

    connect(this, &RestoreWorkspace::failed, m_banner, &Banner::showFailure);
    connect(m_pictures, &PicturePanel::failed, this, &RestoreWorkspace::failed);
    connect(m_damage, &DamagePanel::failed, this, &RestoreWorkspace::failed);
    connect(&m_controller, &RestoreController::failed, this, &RestoreWorkspace::failed);
    connect(&m_rendering, &Worker::failed, this, &RestoreWorkspace::failed);
    connect(&m_exports, &RestoreExports::failed, this, &RestoreWorkspace::failed);
    connect(&m_exports, &RestoreExports::noticed, m_banner, &Banner::showNotice);
    connect(&m_exports, &RestoreExports::stackStarted, &m_controller, &RunControl::pause);
    connect(&m_exports, &RestoreExports::stackProgressed, this, [this](const QString& message) {
        m_banner->ask(message, {{tr("Stop"), [this] { m_exports.stopStack(); }}});
    });
    connect(&m_exports, &RestoreExports::saved, this, [this](const QString& file, bool isResult) {
        markUnsaved(m_unsaved && !isResult);
        emit saved(file);
    });
}

QList<QAction*> RestoreWorkspace::runActions() const
{
    return m_transport->actions();
}

QList<QAction*> RestoreWorkspace::viewActions() const
{
    return m_viewBar->actions();
}

void RestoreWorkspace::open(const Source& source, bool derived)
{
    m_source = source;
    m_damage->prepareFor(source);
    prepareRun();
    m_viewer->fit();
    startFresh();
    if (!derived)
        m_history.clear();
    m_history.record({source, m_damage->settings(), m_solver->options()});
    markUnsaved(derived);
}

void RestoreWorkspace::startFresh()
{
    // A sample is there to be watched, and the user's own picture to be restored.
    if (const bool own = m_source.isOwn(); std::exchange(m_ownPicture, own) != own)
        m_transport->setFullSpeed(own);
    m_controller.open(m_source, m_damage->settings(), m_solver->options());
    emit titleChanged(m_source.name);
}

void RestoreWorkspace::turnTo(const Source& source)
{
    History::Step step{source, m_damage->settings(), m_solver->options()};
    if (!source.picture.pixels.shape().sameSize(m_source.picture.pixels.shape()) || step.damage.fillsTransparency)
        step.damage.drawing = nullptr;
    returnTo(step);
    m_history.record(step);
}

void RestoreWorkspace::returnTo(const History::Step& step)
{
    m_source = step.source;
    m_pictures->display(step.source);
    m_damage->display(step.source, step.damage);
    prepareRun();
    m_solver->display(step.options);
    startFresh();
    markUnsaved(m_unsaved);
}

std::optional<RestoreSetup> RestoreWorkspace::setup() const
{
    if (!m_source.input.stack)
        return std::nullopt;
    const DamageSettings damage = m_damage->settings();
    return RestoreSetup{m_source.input, static_cast<const DamageSetup&>(damage), m_solver->options()};
}

void RestoreWorkspace::display(const RestoreSetup& setup, const Source& source)
{
    DamageSettings damage;
    static_cast<DamageSetup&>(damage) = setup.damage;
    if (!damage.kind.mask.empty())
        damage.drawing = std::make_shared<MaskDrawing>(MaskDrawing{damage.kind.mask, damage.fillsTransparency});
    m_library.admit({setup.options.prior}, this, [=, this](const std::vector<int>& indices) {
        History::Step step{source, damage, setup.options};
        step.options.prior = choiceOf(m_library.at(indices.front()));
        m_history.clear();
        m_history.record(step);
        m_viewer->fit();
        returnTo(step);
    });
}

void RestoreWorkspace::markUnsaved(bool unsaved)
{
    m_unsaved = unsaved;
    emit unsavedChanged();
}

void RestoreWorkspace::recallChoices()
{
    // A prior for only grey or only colour might not suit the next picture.
    const int prior = m_library.indexOf(QSettings().value(priorKey).toString().toStdString());
    if (prior >= 0 && m_library.at(prior).channels.size() > 1)
        m_solver->choose(m_library.at(prior));
    if (auto* choice = findChild<Segments*>(arrangementKey);
        choice->button(QSettings().value(arrangementKey, -1).toInt()) != nullptr)
        choice->setCurrent(QSettings().value(arrangementKey).toInt());
}

void RestoreWorkspace::rememberChoices() const
{
    if (m_ownPicture)
        QSettings().setValue(priorKey, QString::fromStdString(m_solver->options().prior.name));
    QSettings().setValue(arrangementKey, findChild<Segments*>(arrangementKey)->current());
}

void RestoreWorkspace::usePrior(const PriorInfo& prior, const Image& examples)
{
    m_solver->choose(prior);
    adaptTo(prior, examples);
}

std::optional<RestoreRequest> RestoreWorkspace::request() const
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    if (!problem || !problem->damage.missingInput.isEmpty())
        return std::nullopt;
    const DamageSettings now = m_damage->settings();
    RestoreRequest request =
        problem->request(now.sameProblem(problem->damage) ? now : problem->damage, m_solver->options());
    if (const std::optional<Frame> newest = problem->timeline.newest();
        newest && request.observation.task == Task::Deblur)
        request.observation.kernel = newest->settings.observation.kernel; // which may have taken seconds to find
    return request;
}

QPointF RestoreWorkspace::focus() const
{
    const QSize size = m_viewer->shown().image.size();
    const QPointF centre = m_viewer->view().centre;
    return size.isEmpty() ? QPointF(0.5, 0.5) : QPointF(centre.x() / size.width(), centre.y() / size.height());
}

void RestoreWorkspace::adaptTo(const PriorInfo& prior, const Image& examples)
{
    // The user's own picture always stays, but a sample gives way to one that the prior suits.
    if (m_ownPicture) {
        takeEdit();
        return;
    }
    const std::vector<Sample> samples = listSamples();
    const auto sheet = std::ranges::find_if(
        samples, [&](const Sample& sample) { return std::ranges::contains(sample.datasets, prior.dataset); });
    const Image& pixels = m_source.picture.pixels;
    if (sheet != samples.end() && QString::fromStdString(sheet->title) != m_source.name) {
        m_pictures->openSample(*sheet);
    } else if (sheet == samples.end() && !examples.empty()) {
        m_pictures->openSample(
            {"Held-out pictures", prior.dataset, [examples] { return Picture{examples}; }, {prior.dataset}});
    } else if (!pixels.empty() && !std::ranges::contains(prior.channels, pixels.channels())) {
        m_pictures->openSample(
            {m_source.name.toStdString(), m_source.input.credit,
             [pixels, channels = prior.channels.front()] { return Picture{withChannels(pixels, channels)}; }});
    } else {
        takeEdit();
    }
}

void RestoreWorkspace::takeEdit()
{
    applySettings();
    if (m_source.input.stack)
        m_history.record({m_source, m_damage->settings(), m_solver->options()});
    markUnsaved(m_ownPicture);
}

void RestoreWorkspace::applySettings()
{
    prepareRun();
    m_controller.change(m_damage->settings(), m_solver->options());
}

void RestoreWorkspace::prepareRun()
{
    const DamageSettings damage = m_damage->settings();
    const Task task = damage.simulate || !damage.missingInput.isEmpty()
                          ? damage.kind.task
                          : solvedAs(m_source.picture.observed(damage.kind));
    m_solver->prepareFor(task, task == Task::Demosaic ? 3 : m_source.picture.pixels.channels(), damage.simulate);
    m_viewer->setBrush(m_damage->brush());
    m_scrubbedTo.reset();
    if (damage.missingInput.isEmpty())
        m_banner->hide();
    else
        m_banner->showNotice(damage.missingInput);
}

void RestoreWorkspace::showIteration(std::optional<int> iteration)
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    const std::optional<Frame> newest = problem ? problem->timeline.newest() : std::nullopt;
    const bool earlier = iteration && newest && *iteration < newest->record.index;
    m_scrubbedTo = earlier ? std::optional(std::max(*iteration, 0)) : std::nullopt;
    refresh();
}

std::vector<Frame> RestoreWorkspace::shownFrames(const Problem& problem) const
{
    std::vector<Frame> frames = m_scrubbedTo ? std::vector<Frame>() : problem.timeline.patches();
    if (const std::optional<Frame> followed =
            problem.timeline.frameNear(m_scrubbedTo.value_or(std::numeric_limits<int>::max()))) {
        if (followed->done == 1 && followed->area == Area::of(problem.damaged.shape()))
            std::erase_if(frames, [](const Frame& frame) { return frame.role == Frame::Role::Part; });
        frames.insert(frames.begin(), *followed);
    }
    return frames;
}

void RestoreWorkspace::refresh()
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    if (!problem)
        return;
    const std::vector<Iteration> records = problem->timeline.records();
    const int last = records.empty() ? 0 : records.back().index;
    const std::vector<Frame> frames = shownFrames(*problem);
    const int shown = frames.empty() ? 0 : std::min(frames.front().record.index, last);
    if (const std::optional<Frame> newest = problem->timeline.newest();
        newest && problem->damage.sameProblem(m_damage->settings())) {
        m_solver->showSettings(newest->settings);
        m_damage->showDiagnosis(newest->settings.observation);
    }
    m_transport->showPosition(m_scrubbedTo.value_or(last), shown, last);
    m_plots->display(records, shown, problem->timeline.changes(), problem->damage.simulate);
    m_viewBar->setOriginalAvailable(problem->damage.simulate);
    m_useAsInput->setEnabled(!frames.empty());
    emit statusChanged(statusOf(m_controller));

    m_rendering.submit([this, problem, frames, erasing = m_damage->erases(), layer = m_viewBar->shownLayer(),
                        otherLayer = m_viewBar->otherLayer()](const std::stop_token& /*stop*/) {
        const Slide slide = m_renderer.render(layer, *problem, frames, erasing);
        const Slide other = otherLayer ? m_renderer.render(*otherLayer, *problem, frames, erasing) : Slide();
        return [this, problem, frames, slide, other] {
            if (problem != m_shownProblem && problem->source.input.stack == m_source.input.stack)
                emit problemChanged();
            auto old = std::tuple{m_viewer->shown(), m_viewer->other(), std::exchange(m_shownProblem, problem)};
            m_viewer->setSlides(slide, other);
            m_disposal.dispose(std::move(old));
            m_save->setEnabled(true);
            emit displayed(frames);
        };
    });
}

void RestoreWorkspace::sweep()
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    if (const std::optional<Frame> newest = problem ? problem->timeline.newest() : std::nullopt) {
        const bool waits = m_controller.state() == RunControl::State::Running;
        m_controller.pause();
        auto* dialog =
            new SweepDialog(problem, newest->settings, m_solver->options(), m_viewer->view().centre.toPoint(), this);
        connect(dialog, &SweepDialog::picked, m_solver, &SolverPanel::setLambda);
        connect(dialog, &QDialog::finished, this, [this, waits](int result) {
            if (m_controller.state() == RunControl::State::Paused && (waits || result == QDialog::Accepted))
                m_controller.run();
        });
        dialog->open();
    }
}

void RestoreWorkspace::useAsInput()
{
    const std::shared_ptr<const Problem> problem = m_controller.problem();
    if (!problem)
        return;
    m_damage->forgetChoice();
    m_pictures->load(
        [problem, frames = shownFrames(*problem)] {
            std::vector<std::pair<Area, Image>> pieces(frames.size());
            std::ranges::transform(frames, pieces.begin(),
                                   [](const Frame& frame) { return std::pair{frame.area, frame.picture}; });
            const Source& old = problem->source;
            const Stack& stack = *old.input.stack;
            Picture picture = problem->pictureOf(pasted(problem->damaged, pieces), true);
            if (stack.size() > 1)
                picture.origin = nullptr; // the stack's description would not fit one of its planes
            Input input =
                Input::of(picture, fmt::format("{}, restored {}", old.input.name, stack.titleOf(old.input.plane)));
            input.home = old.input.home;
            return input;
        },
        true);
}

void RestoreWorkspace::restoreFolder()
{
    DamageSettings damage = m_damage->settings();
    if (damage.simulate) {
        m_banner->showNotice(
            tr("A batch is for pictures that are damaged already. Open one of them, and set it up first."));
        return;
    }
    const MaskDrawing drawing = damage.drawing ? *damage.drawing : MaskDrawing();
    if (drawing.dustSensitivity || drawing.fromTransparency) {
        // Each picture has its own dust and transparency, and all get the rest.
        damage.kind.mask = paintedMask(drawing.fromTransparency ? Image() : drawing.base,
                                       m_source.picture.pixels.shape(), drawing.strokes);
    } else if (!damage.missingInput.isEmpty()) {
        m_banner->showNotice(damage.missingInput);
        return;
    }
    RestoreOptions options = m_solver->options();
    if (m_solver->hasUsualSolver())
        options.solver.reset(); // a folder can hold raw files and others, which have different ones
    m_controller.pause();
    (new BatchDialog({{damage.kind, options}, drawing.dustSensitivity}, m_source.input.home.parent_path(), this))
        ->open();
}

void RestoreWorkspace::withShown(void (RestoreExports::*use)(const RestoreExports::Shown&))
{
    if (const std::optional<RestoreSetup> now = setup(); now && m_shownProblem)
        (m_exports.*use)({m_shownProblem, m_viewer->shown(), m_viewer->other(), *now, focus()});
}

void RestoreWorkspace::browseToSave()
{
    withShown(&RestoreExports::save);
}

void RestoreWorkspace::exportRun()
{
    withShown(&RestoreExports::exportRun);
}

void RestoreWorkspace::exportFigure()
{
    withShown(&RestoreExports::exportFigure);
}

void RestoreWorkspace::copyShown()
{
    if (m_shownProblem)
        m_exports.copy(m_viewer->shown());
}

void RestoreWorkspace::copyCommand()
{
    m_controller.makeRepeatable();
    if (const QString missing = m_damage->settings().missingInput; !missing.isEmpty())
        m_banner->showNotice(missing);
    else if (const std::optional<RestoreSetup> now = setup())
        m_exports.copyCommand(*now);
}

} // namespace priorscope::ui
