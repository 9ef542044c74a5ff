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
        const Observation& seen = request.observation;
        return std::tuple{seen.task,
                          seen.sigma,
                          seen.boundary,
                          seen.factor,
                          seen.pattern,
                          request.options.prior,
                          request.options.lambda,
                          request.options.quality};
    };
    const Observation& ours = m_problem->observation;
    const Observation& theirs = problem->observation;
    return settingsOf(*m_problem) == settingsOf(*problem) && ours.image.isSame(theirs.image)
           && ours.mask.isSame(theirs.mask) && ours.kernel.isSame(theirs.kernel);
}

QString ProblemView::missingInput() const
{
    return tr("This view works on the problem that is set up in Restore. Open a picture there, and give its mask or "
              "kernel if it needs one.");
}

} // namespace priorscope::ui
