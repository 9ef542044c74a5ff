#include "ui/restore/run_status.h"

#include "engine/restore/diagnosis.h"
#include "ui/widgets/form.h"

namespace priorscope::ui {

QString statusOf(const RestoreController& controller)
{
    using State = RestoreController::State;
    const std::shared_ptr<const Problem> problem = controller.problem();
    const State state = controller.state();
    QString status = controller.stateText();
    if (state == State::Finished && controller.termination() == Termination::Converged)
        status = QObject::tr("Converged");
    if (state == State::Finished && controller.termination() == Termination::IterationLimit)
        status = QObject::tr("Reached the iteration limit");
    if (!problem || status.isEmpty())
        return status;

    const std::vector<Frame> patches = problem->timeline.patches();
    const bool inParts = !patches.empty() && patches.back().role == Frame::Role::Part;
    const std::optional<Frame> newest = inParts ? patches.back() : problem->timeline.newest();
    if (!newest)
        return state == State::Running && needsKernel(problem->observation) ? QObject::tr("Estimating the blur…")
                                                                            : status;
    const double seconds = newest->record.seconds;
    if (newest->record.scale > 0 && !inParts)
        status += QObject::tr(" · prior's noise scale %1").arg(newest->record.scale, 0, 'f', 1);
    if (inParts)
        status += QObject::tr(" · %1 % done").arg(qRound(100 * newest->done));
    if (state == State::Running && newest->done > 0 && (inParts || seconds > 3))
        status += QObject::tr(" · about %1 left").arg(durationText(seconds * (1 - newest->done) / newest->done));
    return status + QObject::tr(" · %1 s of computing").arg(seconds, 0, 'f', 2);
}

} // namespace priorscope::ui
