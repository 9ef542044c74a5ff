#pragma once

#include "ui/analyse/view.h"

namespace priorscope::ui {

/// The posterior of the problem in Restore.
class UncertaintyView : public View {
    Q_OBJECT
public:
    UncertaintyView();

    /// Emits no signal. The part that is sampled moves to `centre`, or stays if the picture's size does.
    void setProblem(const std::optional<RestoreRequest>& problem, std::optional<QPoint> centre);

    [[nodiscard]] bool holds(const std::optional<RestoreRequest>& problem) const;

    [[nodiscard]] bool usesPicture() const override { return false; }
    [[nodiscard]] Recipe prepare(const Inputs& inputs) override;
    [[nodiscard]] QString missingInput() const override;

private:
    std::optional<RestoreRequest> m_problem;
    RegionPicker* m_region;
    NumberSlider* m_count = nullptr;
};

} // namespace priorscope::ui
