#include "ui/restore/plot_panel.h"

#include "ui/widgets/curve_plot.h"

#include <QBoxLayout>

namespace priorscope::ui {

PlotPanel::PlotPanel(QWidget* parent)
    : QFrame(parent), m_energy(new CurvePlot(tr("Energy, E = λD + R"), {"E", "λD", "R"})),
      m_psnr(new CurvePlot(tr("PSNR"), {""})), m_lipschitz(new CurvePlot(tr("Inverse step size L"), {""}))
{
    setObjectName("plots");
    m_energy->setNumberFormat('g', 5);
    m_energy->preferLogarithmic(10);
    m_energy->setToolTip(tr("λD is the cost of differing from the data, and R the prior's cost of the picture.\n"
                            "Where the prior's noise scale falls during a run, E is another function at each step."));
    m_psnr->setNumberFormat('f', 2, tr(" dB"));
    m_psnr->setToolTip(tr("Closeness to the original. Higher is better."));
    m_lipschitz->preferLogarithmic(2);
    m_lipschitz->setToolTip(tr("Backtracking halves L after each accepted step, and doubles it until a step is safe."));

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(1, 0, 0, 6);
    column->setSpacing(0);
    for (const auto& [plot, share] : {std::pair{m_energy, 5}, {m_psnr, 4}, {m_lipschitz, 3}}) {
        column->addWidget(plot, share);
        connect(plot, &CurvePlot::picked, this, [this](double x) { emit picked(qRound(x)); });
    }
    display({}, 0, {}, true);
}

void PlotPanel::display(const std::vector<Iteration>& records, int cursor, const std::vector<int>& changes, bool scored)
{
    const auto curve = [&](const auto& valueOf) {
        CurvePlot::Curve values;
        for (const Iteration& record : records)
            values << std::invoke(valueOf, record);
        return values;
    };
    // A data term that is met exactly has no place on a logarithmic axis.
    const auto dataTerm = [](const Iteration& record) { return record.dataEnergy > 0 ? record.dataEnergy : qQNaN(); };
    m_energy->display({curve(&Iteration::energy), curve(dataTerm), curve(&Iteration::priorEnergy)}, cursor, changes);
    m_psnr->setEmptyText(scored ? QString() : tr("Needs a clean original:\nchoose “Damage it for me”."));
    m_psnr->display({curve([](const Iteration& record) { return record.psnr.value_or(qQNaN()); })}, cursor, changes);
    m_lipschitz->display({curve(&Iteration::lipschitz)}, cursor, changes);
}

} // namespace priorscope::ui
