#include "engine/restore/diagnosis.h"
#include "engine/restore/units.h"
#include "ui/analyse/views/posterior_run.h"
#include "ui/analyse/views/problem_view.h"
#include "ui/restore/problem.h"

namespace priorscope::ui {
namespace {

class UncertaintyView final : public ProblemView {
public:
    UncertaintyView();

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override;

protected:
    /// With no `centre`, the part that is sampled stays if the picture's size does.
    void lookAt(const RestoreRequest& problem, std::optional<QPoint> centre) override;

private:
    RegionPicker* m_region;
    NumberSlider* m_count = nullptr;
};

UncertaintyView::UncertaintyView()
    : ProblemView(
          {tr("Uncertainty"),
           tr("Many clean pictures fit the damaged one in Restore. Their mean is the best guess, and where their "
              "deviation is bright, its detail is a guess too. Scrub the timeline to flick through the samples."),
           tr("Sample"),
           PosteriorRun::plots(),
           {},
           false}),
      m_region(new RegionPicker("uncertaintyPart", 96))
{
    add(m_region);
    m_count =
        addNumber("sampleCount", tr("Samples"), tr("More samples give a smoother mean and deviation"), {4, 200}, 24);
    connect(m_region, &RegionPicker::edited, this, &View::edited);
}

void UncertaintyView::lookAt(const RestoreRequest& problem, std::optional<QPoint> centre)
{
    const Image& picture = problem.observation.image;
    if (centre)
        *centre /= enlargementOf(problem.observation);
    if (const Specimens& old = m_region->specimens(); !centre && old.whole.shape().sameSize(picture.shape()))
        centre = old.region.center();
    m_region->setPicture(picture, naturalRange({picture}), false, centre);
}

Recipe UncertaintyView::prepare(const Inputs& inputs)
{
    const std::optional<RestoreRequest>& given = problem();
    if (!given)
        return {};
    const PosteriorOptions options{qRound(m_count->value().value_or(0)), {}, inputs.seed};
    return
        [whole = *given, part = m_region->specimens(), options](const PriorChoice& prior, const std::stop_token& stop) {
            RestoreRequest request = whole;
            // The whole picture tells its noise and its blur better than a part does.
            request.observation = diagnosed(whole.observation, whole.compute, stop);
            QRect area = part.region;
            if (whole.observation.task == Task::Demosaic)
                area.translate(-(area.left() % 2), -(area.top() % 2));
            const Area seen{area.top(), area.left(), area.height(), area.width()};
            request.observation = crop(request.observation, seen);
            request.reference = crop(whole.reference, seen.scaled(enlargementOf(whole.observation)));
            // Restore's solver and lambda are for its own prior.
            if (prior != whole.options.prior)
                request.options = {prior};
            const auto run = std::make_shared<PosteriorRun>(request, options, part.range, stop);
            return experimentOn(run, [run, scored = !whole.reference.empty()](const PosteriorState& /*state*/) {
                Exhibit exhibit = run->figures();
                exhibit.tiles = {run->observed(), run->mean(), run->deviation(), run->sample()};
                if (scored)
                    exhibit.tiles.insert(exhibit.tiles.end(), {run->original(), run->error()});
                return exhibit;
            });
        };
}

} // namespace

ProblemView* makeUncertaintyView()
{
    return new UncertaintyView;
}

} // namespace priorscope::ui
