#pragma once

#include "ui/analyse/view.h"

#include <QComboBox>

namespace priorscope::ui {

/// A view whose pictures start from noise of some size, or from the workspace's picture.
class StartingView : public View {
public:
    [[nodiscard]] bool usesPicture() const override { return m_start->currentData().toInt() == fromPicture; }

protected:
    /// Without a `side`, the noise has one that suits the prior.
    StartingView(const ViewInfo& info, const QString& name, std::optional<int> side)
        : View(info), m_start(addChoice(name + "Start", tr("Start"), tr("What each run starts from"), {}))
    {
        if (!side)
            m_start->addItem(tr("Noise"), suitingPrior);
        for (const int choice : {28, 48, 64, 96, 128})
            m_start->addItem(tr("Noise of %1 × %1").arg(choice), choice);
        m_start->addItem(tr("The picture"), fromPicture);
        m_start->setCurrentIndex(m_start->findData(side.value_or(suitingPrior)));
    }

    [[nodiscard]] Starts starts(const Inputs& inputs, int count) const
    {
        const int chosen = m_start->currentData().toInt();
        const int suiting = inputs.forObjects ? 28 : 48;
        const int side = chosen == suitingPrior ? suiting : chosen;
        return {usesPicture() ? inputs.specimens.first() : Image(), side, side, count, inputs.seed};
    }

private:
    static constexpr int fromPicture = -1;
    static constexpr int suitingPrior = 0;

    QComboBox* m_start;
};

} // namespace priorscope::ui
