#include "engine/restore/restoration.h"

#include "engine/base/area_view.h"
#include "engine/restore/psnr.h"
#include "engine/restore/units.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <numeric>

namespace priorscope {

using Role = Frame::Role;

Restoration::Restoration(const Inputs& inputs)
    : m_in(inputs), m_shape(restoredShape(inputs.request.observation)),
      m_range(inputs.observation.range.value_or(ValueRange()))
{
    const Plan& plan = m_in.method.plan();
    Observation inOwnUnits = withRescaledNoise(m_in.observation, {}, m_range);
    inOwnUnits.image = m_in.request.observation.image.channelRange(0, inOwnUnits.image.channels());
    m_summary.settings = {
        plan.solver, inOwnUnits.sigma.value_or(0), plan.lambda, plan.automaticLambda, plan.lambdaActs, 0, inOwnUnits};
}

RestoreSummary Restoration::run(const Partition& partition, WarmStart& warm, Area& warmArea)
{
    const std::optional<Place> focus = m_in.request.focus;
    const std::vector<Part> parts = partition.parts(focus.value_or(Place()));
    const bool whole = parts.front().own == Area::of(m_in.observation.image.shape());
    const std::optional<Part> quick = previewFor(partition, parts.front(), warm);
    const auto solveAs = [&](const Part& part, Role role, double share) {
        WarmStart cold;
        if (role == Role::Followed && std::exchange(warmArea, part.seen) != part.seen)
            warm = {};
        // A part that started elsewhere than its neighbours would leave a seam.
        const bool resumes = role == Role::Followed && (whole || quick);
        return solve(part, role, share, resumes ? warm : cold);
    };
    const double work = std::accumulate(parts.begin(), parts.end(), 0.0,
                                        [](double sum, const Part& part) { return sum + part.seen.pixels(); });

    m_summary.parts = static_cast<int>(parts.size());
    if (quick)
        solveAs(*quick, whole ? Role::Glimpse : Role::Followed, 0);
    for (bool first = true; const Part& part : parts) {
        if (m_summary.termination == Termination::Stopped)
            break;
        const bool followed = std::exchange(first, false) && (whole || !quick);
        const Frame last = solveAs(part, followed ? Role::Followed : Role::Part, part.seen.pixels() / work);
        if (whole)
            m_summary.picture = last.picture;
        else if (m_summary.termination != Termination::Stopped)
            assemble(last, partition.leavesPixels());
    }
    if (!whole && m_summary.termination != Termination::Stopped)
        showWhole();
    if (whole && m_summary.picture.empty() && !focus)
        m_summary.picture = preview(m_in.request.observation);
    m_summary.seconds = seconds();
    return m_summary;
}

std::optional<Part> Restoration::previewFor(const Partition& partition, const Part& first, const WarmStart& warm) const
{
    // A preview takes all of the solver's steps first, which would hold up a small run that is there to be watched.
    // But someone who has moved a control should not wait long for a gradient.
    const Solver solver = m_in.method.plan().solver;
    const bool waits = m_in.request.warmStart && solver != Solver::PrimalDual && !m_in.method.knowsGradient(warm);
    const double mostQuickPixels = waits || solver == Solver::OneStep ? 70'000 : 270'000;
    const std::optional<Place> focus = m_in.request.focus;
    if (!focus || first.seen.scaled(enlargementOf(m_in.observation)).pixels() <= mostQuickPixels)
        return std::nullopt;
    return partition.preview(*focus);
}

Frame Restoration::solve(const Part& part, Role role, double share, WarmStart& warm)
{
    const RestoreRequest& request = m_in.request;
    const int factor = enlargementOf(m_in.observation);
    const Area own = part.own.within(part.seen).scaled(factor);
    const Plan& plan = m_in.method.plan();
    const ProblemSetup problem = setUpProblem(crop(m_in.observation, part.seen), plan, m_in.survey,
                                              plan.needsCpu ? at::kCPU : activate(request.compute));
    Frame frame{.record = {},
                .settings = m_summary.settings,
                .picture = {},
                .energyMap = {},
                .area = part.own.scaled(factor),
                .role = role};
    const Image reference = role == Role::Followed ? crop(request.reference, frame.area) : Image();

    std::optional<Method::Step> unseen;
    const auto pictureOf = [&](const Method::Step& step) {
        return withChannels(rescaled(toImage(viewOf(step.picture(), own)), {}, m_range), m_shape.channels);
    };
    const auto develop = [&](const Method::Step& step) {
        frame.picture = pictureOf(step);
        unseen.reset();
    };
    const auto take = [&](const Method::Step& step) {
        if (step.proposed) {
            if (m_in.observer && request.focus && request.warmStart && role != Role::Part)
                show({step.record, frame.settings, pictureOf(step), frame.energyMap, frame.area, Role::Glimpse,
                      frame.done});
            return;
        }
        unseen = step;
        frame.record = step.record;
        frame.settings.lambda = step.lambda;
        frame.settings.mostIterations = step.mostSteps;
        frame.done = m_done + (share * step.record.index / std::max(step.mostSteps, 1));
        if (m_in.observer || !reference.empty())
            develop(step);
        if (!reference.empty())
            frame.record.psnr = psnr(frame.picture, reference);
        frame.record.seconds = seconds();
        if (role == Role::Followed) {
            m_summary.settings = frame.settings;
            m_summary.history.push_back(frame.record);
        }
        if (m_in.observer)
            frame.energyMap = toImage(viewOf(step.map, own));
        show(frame);
    };
    const Termination termination = m_in.method.solve(problem, warm, take, m_in.stop);
    if (termination == Termination::Diverged) {
        warm = {};
        throw Error("The energy stopped being a number after {} iterations. Check the noise level and lambda.",
                    frame.record.index);
    }
    if (role == Role::Followed || termination == Termination::Stopped
        || (role == Role::Part && termination == Termination::IterationLimit))
        m_summary.termination = termination;
    if (const std::optional<Method::Step> last = unseen)
        develop(*last);
    m_done += share;
    return frame;
}

void Restoration::assemble(const Frame& frame, bool onObservation)
{
    if (!m_picture.defined()) {
        m_picture = onObservation ? toTensor(m_in.request.observation.image).clone()
                                  : at::empty({1, m_shape.channels, m_shape.height, m_shape.width});
        if (m_in.observer)
            m_energyMap = at::zeros({1, 1, m_shape.height, m_shape.width});
    }
    viewOf(m_picture, frame.area).copy_(toTensor(frame.picture));
    if (m_in.observer)
        viewOf(m_energyMap, frame.area).copy_(toTensor(frame.energyMap));
}

void Restoration::showWhole()
{
    m_summary.picture = toImage(m_picture);
    if (!m_in.observer)
        return;
    Iteration record = m_summary.history.back();
    ++record.index;
    if (!m_in.request.reference.empty())
        record.psnr = psnr(m_summary.picture, m_in.request.reference);
    record.seconds = seconds();
    show({record, m_summary.settings, m_summary.picture, toImage(m_energyMap), Area::of(m_shape), Role::Followed, 1});
}

void Restoration::show(const Frame& frame)
{
    const Stopwatch waiting;
    if (m_in.request.progressed)
        m_in.request.progressed(frame.done);
    if (m_in.observer)
        m_in.observer(frame);
    m_secondsInObserver += waiting.seconds();
}

} // namespace priorscope
