#include "engine/analysis/landscape.h"

#include "ui/analyse/views/views.h"

#include <QComboBox>

namespace priorscope::ui {
namespace {

Exhibit exhibitOfLandscape(const LandscapeState& state)
{
    Exhibit exhibit{.readout = QString("ε = %1").arg(state.epsilon, 0, 'f', 3),
                    .x = state.epsilon,
                    .values = {Spread::of(state.energies), Spread::of(state.squaredGradients)}};
    for (const Image& picture : state.pictures)
        exhibit.tiles.push_back(pictureTile({}, picture));
    return exhibit;
}

class LandscapeView final : public View {
public:
    LandscapeView()
        : View({tr("Landscape"),
                tr("The pictures fade into noise as ε goes from 0 to 1, and the plots follow the energy and its "
                   "steepness. "
                   "A prior trained with a larger μ rises more steeply near the data. Point at a plot to see the "
                   "pictures there."),
                tr("Point"),
                {{tr("Energy R"), tr("The mean over the pictures, in a band from the lowest to the highest.")},
                 {tr("Steepness |∇R|²"), tr("The mean over the pictures, in a band from the lowest to the highest."),
                  true}},
                "ε"}),
          m_noise(addChoice("noise", tr("Noise"), tr("The noise that the path ends at"),
                            {tr("Uniform on 0…1"), tr("Gaussian, variance 1")})),
          m_count(addChoice("landscapePictures", tr("Pictures"), tr("How many parts of the picture to average over"),
                            {"1", "4", "9", "16"}, 2))
    {
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        const LandscapeOptions options{static_cast<NoiseKind>(m_noise->currentIndex()), 41, inputs.seed};
        return [inputs, options, count = m_count->currentText().toInt()](const PriorChoice& prior,
                                                                         const std::stop_token& stop) {
            const std::vector<Image> pictures = inputs.specimens.several(count);
            return experimentOn(
                std::shared_ptr(startLandscape(inputs.open(prior, pictures.front()), pictures, options, stop)),
                exhibitOfLandscape);
        };
    }

private:
    QComboBox* m_noise;
    QComboBox* m_count;
};

} // namespace

View* makeLandscapeView()
{
    return new LandscapeView;
}

} // namespace priorscope::ui
