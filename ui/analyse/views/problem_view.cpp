#include "ui/analyse/views/problem_view.h"

namespace priorscope::ui {

void ProblemView::setProblem(const std::optional<RestoreRequest>& problem, std::optional<QPoint> centre)
{
    m_problem = problem;
    if (problem)
        lookAt(*problem, centre);
}

bool ProblemView::holds(const std::optional<RestoreRequest>& problem) const
{
    if (!problem || !m_problem)
        return !problem && !m_problem;
    const auto settingsOf = [](const RestoreRequest& request) {
        return std::tie(request.options.prior, request.options.lambda, request.options.quality);
    };
    return settingsOf(*m_problem) == settingsOf(*problem) && m_problem->observation.isSame(problem->observation);
}

QString ProblemView::missingInput() const
{
    return tr("This view works on the problem that is set up in Restore. Open a picture there, and give its mask or "
              "kernel if it needs one.");
}

} // namespace priorscope::ui
