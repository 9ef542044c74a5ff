#pragma once

#include "ui/analyse/view.h"

namespace priorscope::ui {

/// A view of the problem that is set up in Restore. It has priors of its own, starting with Restore's.
class ProblemView : public View {
public:
    /// Emits no signal. The part that is looked at moves to `centre`, a pixel of the restored picture.
    void setProblem(const std::optional<RestoreRequest>& problem, std::optional<QPoint> centre);
    [[nodiscard]] bool holds(const std::optional<RestoreRequest>& problem) const;

    /// The priors to show beside Restore's at first.
    [[nodiscard]] virtual std::vector<std::string> rivals() const { return {}; }

    [[nodiscard]] bool usesPicture() const override { return false; }
    [[nodiscard]] QString missingInput() const override;

protected:
    using View::View;

    [[nodiscard]] const std::optional<RestoreRequest>& problem() const { return m_problem; }
    virtual void lookAt(const RestoreRequest& problem, std::optional<QPoint> centre) = 0;

private:
    std::optional<RestoreRequest> m_problem;
};

ProblemView* makeUncertaintyView();
ProblemView* makeCompareView();

} // namespace priorscope::ui
