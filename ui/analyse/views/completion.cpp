#include "engine/restore/degrade.h"
#include "ui/analyse/drawing_pad.h"
#include "ui/analyse/views/posterior_run.h"
#include "ui/analyse/views/views.h"

#include <QComboBox>

namespace priorscope::ui {
namespace {

class CompletionView final : public View {
public:
    CompletionView()
        : View({tr("Completion"),
                tr("The blue pixels are hidden, and the prior fills them in. “Restored” is its most likely completion. "
                   "The "
                   "samples are others that it finds plausible, and they differ where the pixels that are left do not "
                   "decide."),
                tr("Sample"),
                PosteriorRun::plots(),
                {},
                false}),
          m_source(
              addChoice("shape", tr("Shape"), tr("What to hide pixels of"), {tr("The picture"), tr("My drawing")})),
          m_pad(new DrawingPad)
    {
        add(m_pad);
        m_pad->hide();
        m_missing = addNumber("missing", tr("Pixels hidden, %"),
                              tr("The share of the pixels that the prior must fill in"), {10, 95}, 70);
        connect(m_pad, &DrawingPad::drawn, this, &View::edited);
    }

    [[nodiscard]] bool usesPicture() const override { return m_source->currentIndex() == 0; }
    [[nodiscard]] QString missingInput() const override
    {
        return tr("Draw a digit, or any other shape, on the black pad.");
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        m_pad->setVisible(!usesPicture());
        const Image shape = usesPicture() ? inputs.specimens.first() : m_pad->picture();
        if (shape.empty())
            return {};
        DamageOptions damage;
        damage.probability = m_missing->value().value_or(0) / 100;
        damage.seed = inputs.seed;
        return [inputs, shape, damage](const PriorChoice& prior, const std::stop_token& stop) {
            constexpr int samplesShown = 5;
            const Image clean = withChannels(shape, inputs.open(prior, shape).channels);
            const RestoreRequest request{degrade({clean, Task::Inpaint}, damage), {prior}, {}, clean};
            const auto run =
                std::make_shared<PosteriorRun>(request, PosteriorOptions{{}, {}, inputs.seed}, ValueRange(), stop);
            return experimentOn(
                run, [run, samples = std::vector<Tile>(samplesShown)](const PosteriorState& state) mutable {
                    if (state.drawn > 0)
                        samples[static_cast<std::size_t>((state.drawn - 1) % samplesShown)] = run->sample();
                    Exhibit exhibit = run->figures();
                    exhibit.tiles = {run->original(), run->observed(), run->estimate(), run->mean(), run->deviation()};
                    exhibit.tiles.insert(exhibit.tiles.end(), samples.begin(), samples.end());
                    exhibit.columns = samplesShown;
                    return exhibit;
                });
        };
    }

private:
    QComboBox* m_source;
    DrawingPad* m_pad;
    NumberSlider* m_missing = nullptr;
};

} // namespace

View* makeCompletionView()
{
    return new CompletionView;
}

} // namespace priorscope::ui
