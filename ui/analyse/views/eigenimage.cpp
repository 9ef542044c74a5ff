#include "engine/analysis/eigenimage.h"

#include "ui/analyse/views/views.h"

namespace priorscope::ui {
namespace {

class EigenimageView final : public View {
public:
    EigenimageView()
        : View({tr("Eigenimage"),
                tr("An eigenimage is a picture that the prior's gradient only fades, without changing its shape: "
                   "∇R(y) = Λy. What survives from the start is what the prior protects, and the change is what it "
                   "does not."),
                tr("Iteration"),
                {{tr("Residual |∇R − Λy| / |y|"), tr("It is 0 for a true eigenimage."), true},
                 {tr("Eigenvalue Λ"),
                  tr("How fast the prior fades this picture. A small one means that it is well liked.")}}}),
          m_iterations(addNumber("eigenIterations", tr("Iterations"), tr("The most steps to take"), {20, 1000},
                                 EigenOptions().iterations))
    {
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        const EigenOptions options{qRound(m_iterations->value().value_or(0))};
        return [inputs, options](const PriorChoice& prior, const std::stop_token& stop) {
            const Image start = inputs.specimens.first();
            const std::shared_ptr search =
                startEigenimage(inputs.open(prior, start, Precision::Exact), start, options, stop);
            return experimentOn(
                search, [first = pictureTile(tr("Start"), search->state().picture)](const EigenState& state) {
                    const ValueRange reach = signedRange(state.change);
                    const double cut = state.residual > 0 ? state.initialResidual / state.residual : 1;
                    return Exhibit{
                        .tiles = {first, pictureTile(tr("Eigenimage"), state.picture),
                                  pictureTile(tr("Change, ± %1").arg(reach.high, 0, 'f', 2), state.change, reach)},
                        .readout = tr("Λ = %1 · residual cut %2×").arg(figure(state.eigenvalue)).arg(cut, 0, 'f', 1),
                        .values = {Spread::of(state.residual), Spread::of(state.eigenvalue)}};
                });
        };
    }

private:
    NumberSlider* m_iterations;
};

} // namespace

View* makeEigenimageView()
{
    return new EigenimageView;
}

} // namespace priorscope::ui
