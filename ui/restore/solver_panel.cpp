#include "ui/restore/solver_panel.h"

#include "ui/restore/mu_control.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QToolButton>

namespace priorscope::ui {
namespace {

/// The slider reaches this factor to each side of the automatic value.
constexpr double lambdaReach = 16;

QString titleOf(Solver solver)
{
    return QStringList{SolverPanel::tr("Proximal gradient"), SolverPanel::tr("One step"),
                       SolverPanel::tr("Its trained steps"), SolverPanel::tr("Primal-dual"),
                       SolverPanel::tr("Accelerated"),       SolverPanel::tr("Closed form")}
        .at(static_cast<int>(solver));
}

} // namespace

SolverPanel::SolverPanel(PriorLibrary& library, QWidget* parent)
    : QWidget(parent), m_library(library), m_prior(new PriorBox(library, "prior")), m_solver(comboBox("solver")),
      m_lambda(new NumberSlider(tr("Data weight λ"), {1 / lambdaReach, lambdaReach, true})), m_mu(new MuControl),
      m_best(new QCheckBox(tr("Best quality, 8 times slower"))), m_sweep(new QToolButton)
{
    const OptionInfo lambda = optionInfo<RestoreOptions>("lambda");
    m_lambda->setObjectName("lambda");
    m_lambda->setToolTip(helpText(lambda));
    m_lambda->setTypedRange(lambda.minimum, lambda.maximum);
    m_lambda->offerAutomatic(true);
    m_lambda->setValue(1);
    m_prior->setIndex(std::max(library.indexOf(PriorChoice().name), 0));
    offerSolvers();

    m_solver->setToolTip(tr("The method that minimises the energy. The first suits best"));
    m_sweep->setObjectName("sweep");
    m_sweep->setText(tr("Sweep…"));
    m_sweep->setToolTip(tr("Shows a detail with eight values of λ, to pick from"));
    connect(m_sweep, &QToolButton::clicked, this, &SolverPanel::sweepRequested);
    auto* ends = new QHBoxLayout;
    ends->addWidget(plainLabel(tr("Trust the prior"), "note"));
    ends->addStretch();
    ends->addWidget(m_sweep);
    ends->addStretch();
    ends->addWidget(plainLabel(tr("Trust the data"), "note"));
    auto* weight = new QVBoxLayout;
    weight->setSpacing(0);
    weight->addWidget(m_lambda);
    weight->addLayout(ends);
    QVBoxLayout* column = startSection(this, tr("Restoration"));
    column->addWidget(labelled(tr("Prior"), m_prior));
    column->addWidget(labelled(tr("Solver"), m_solver));
    column->addWidget(m_best);
    column->addLayout(weight);
    column->addSpacing(4);
    column->addWidget(m_mu);
    connect(&library, &PriorLibrary::changed, this, &SolverPanel::showMu);
    connect(m_prior, &PriorBox::chosen, this, [this] {
        offerSolvers();
        emit priorChosen(m_prior->prior());
    });
    connect(m_solver, &QComboBox::activated, this, [this] {
        m_lambda->setValue(std::nullopt);
        emit edited();
    });
    connect(m_mu, &MuControl::picked, this, [this](int index) {
        // Siblings weigh the data alike, so the solver and lambda stay for a fair comparison.
        const RestoreOptions before = options();
        const PriorFamily family = m_prior->prior().family;
        m_prior->setIndex(index);
        offerSolvers();
        if (m_prior->prior().family == family && before.solver) {
            m_solver->setCurrentIndex(m_solver->findData(static_cast<int>(*before.solver)));
            m_lambda->setValue(before.lambda);
        }
        emit edited();
    });
    m_best->setToolTip(helpText(optionInfo<RestoreOptions>("quality")));
    connect(m_best, &QCheckBox::clicked, this, &SolverPanel::edited);
    connect(m_lambda, &NumberSlider::edited, this, &SolverPanel::edited);
}

RestoreOptions SolverPanel::options() const
{
    return {choiceOf(m_prior->prior()),
            static_cast<Solver>(m_solver->currentData().toInt()),
            m_lambda->value(),
            m_displayed.iterations,
            m_best->isChecked() && !m_best->isHidden() ? Quality::Best : Quality::Normal,
            m_displayed.protocol,
            m_displayed.tile};
}

void SolverPanel::display(const RestoreOptions& options)
{
    m_prior->setIndex(std::max(m_library.indexOf(options.prior.name), 0));
    offerSolvers();
    m_displayed = options;
    m_solver->setCurrentIndex(options.solver ? std::max(m_solver->findData(static_cast<int>(*options.solver)), 0) : 0);
    m_lambda->setValue(options.lambda);
    m_best->setChecked(options.quality == Quality::Best);
}

bool SolverPanel::hasUsualSolver() const
{
    return m_solver->currentIndex() == 0;
}

void SolverPanel::prepareFor(Task task, int channels, bool watched)
{
    m_channels = channels;
    m_prior->requireChannels(channels);
    showMu();
    const bool otherwiseWatched = std::exchange(m_watched, watched) != watched;
    if (std::exchange(m_task, task) != task || otherwiseWatched)
        offerSolvers();
}

void SolverPanel::setLambda(std::optional<double> lambda)
{
    m_lambda->setValue(lambda);
    emit edited();
}

void SolverPanel::showSettings(const RunSettings& settings)
{
    m_lambda->setEnabled(settings.lambdaActs);
    m_sweep->setEnabled(settings.lambdaActs);
    m_lambda->setSliderRange(settings.automaticLambda / lambdaReach, settings.automaticLambda * lambdaReach);
    m_lambda->showAutomatic(settings.automaticLambda);
}

void SolverPanel::choose(const PriorInfo& prior)
{
    m_prior->setIndex(m_library.add(prior));
    offerSolvers();
}

void SolverPanel::showMu()
{
    m_mu->display(m_library.priors(), static_cast<std::size_t>(m_prior->index()), m_channels);
}

void SolverPanel::offerSolvers()
{
    showMu();
    const PriorFamily family = m_prior->prior().family;
    m_best->setVisible(hasNoiseScale(family) || (family == PriorFamily::Structured && m_task != Task::Denoise));
    m_displayed = {};
    m_solver->clear();
    for (const Solver solver : solversFor(family, m_task))
        m_solver->addItem(titleOf(solver), static_cast<int>(solver));
    // The one-step solver leaves nothing to watch.
    if (m_watched && denoisesInOneStep(family) && m_task == Task::Denoise)
        m_solver->setCurrentIndex(m_solver->findData(static_cast<int>(Solver::ProximalGradient)));
    // Lambda has another scale for each prior, solver and task.
    m_lambda->setValue(std::nullopt);
}

} // namespace priorscope::ui
