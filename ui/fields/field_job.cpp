#include "ui/fields/field_job.h"

#include "engine/fields/depth_file.h"
#include "engine/fields/field_rendering.h"
#include "engine/fields/field_samples.h"
#include "engine/formats/flo.h"
#include "engine/restore/units.h"
#include "ui/restore/problem.h"

namespace priorscope::ui {

FieldJob::FieldJob(FieldSettings settings, const std::stop_token& stop) : m_settings(std::move(settings))
{
    if (isDepth())
        refineMap(stop);
    else
        refineFrames(stop);
    if (m_truth.empty())
        return;
    // The input has no error in its holes, so the steps are compared without those.
    const Image truth = isDepth() ? withHolesOf(m_truth, m_refinement.initial) : m_truth;
    for (int step = 0; step <= lastStep(); ++step)
        m_errors.push_back(isDepth() ? depthError(field(step), truth) : endPointError(field(step), truth));
    m_errorRange = {0, robustRange(fieldErrors(m_refinement.initial, m_truth)).high};
}

void FieldJob::refineMap(const std::stop_token& stop)
{
    if (m_settings.main.empty()) {
        static const DepthSample sample = depthSample();
        m_main = {sample.request.depth, {}, SampleDepth::Bits16};
        m_companion = sample.request.guide;
        m_truth = sample.truth;
    } else {
        m_main = readDepth(m_settings.main);
        m_companion = m_settings.companion.empty() ? Image() : readPicture(m_settings.companion).pixels;
        m_truth = m_settings.truth.empty() ? Image() : readDepth(m_settings.truth).pixels;
    }
    m_refinement = refineDepth({m_main.pixels, m_companion, m_settings.sigma}, m_settings.options, stop);
    m_range = depthRange(m_main.pixels);
    m_range.low -= 0.15 * (m_range.high - m_range.low); // leaves black to the holes
}

void FieldJob::refineFrames(const std::stop_token& stop)
{
    Image initial;
    if (m_settings.main.empty()) {
        static const FlowSample sample = flowSample();
        m_main = {sample.request.first};
        m_companion = sample.request.second;
        m_truth = sample.truth;
    } else {
        m_main = readPicture(m_settings.main);
        m_companion = readPicture(m_settings.companion).pixels;
        initial = m_settings.initial.empty() ? Image() : readFlo(m_settings.initial);
        m_truth = m_settings.truth.empty() ? Image() : readFlo(m_settings.truth);
    }
    m_refinement = refineFlow({m_main.pixels, m_companion, initial}, m_settings.options, stop);
    m_reach = flowReach(m_refinement.initial);
}

const Image& FieldJob::field(int step) const
{
    return step == 0 ? m_refinement.initial : m_refinement.run.steps.at(static_cast<std::size_t>(step)).primal;
}

DisplayImage FieldJob::render(FieldLayer layer, const Image& field) const
{
    if (layer == FieldLayer::Error && !m_truth.empty())
        return {fieldErrors(field, m_truth), {m_errorRange, true}};
    if (layer == FieldLayer::Shape)
        return {isDepth() ? shadedRelief(field, m_range) : flowArrows(field, m_main.pixels, m_reach), {}};
    if (isDepth())
        return {field, {m_range, true}};
    return {layer == FieldLayer::Evidence ? warpedFrame(m_companion, field) : colourWheel(field, m_reach), {}};
}

std::pair<Slide, Slide> FieldJob::slides(FieldLayer layer, int step) const
{
    const QString before = isDepth() ? Viewer::tr("Input") : Viewer::tr("Initial");
    const QString after = step == lastStep() ? Viewer::tr("Refined") : Viewer::tr("Step %1").arg(step);
    Slide shown{step == 0 ? before : after, render(layer, field(step))};
    if (layer != FieldLayer::Evidence || m_companion.empty())
        return {shown, {before, render(layer, field(0))}};
    const Image& picture = isDepth() ? m_companion : m_main.pixels;
    if (!isDepth())
        shown.title = Viewer::tr("Frame 2, warped");
    return {shown, {isDepth() ? Viewer::tr("Guide") : Viewer::tr("Frame 1"), {picture, {naturalRange({picture})}}}};
}

Path FieldJob::suggestedFile() const
{
    const Path main = ScratchFolder::holds(m_settings.main) ? m_settings.main.filename() : m_settings.main;
    const Path stem = main.empty() ? Path("sample") : Path(main).replace_extension();
    if (!isDepth())
        return stem.string() + "-flow.flo";
    return stem.string() + (m_main.depth == SampleDepth::Float ? "-refined.tif" : "-refined.png");
}

void FieldJob::save(const Path& file) const
{
    if (isDepth()) {
        stageDepth(file, m_main.withPixels(m_refinement.result())).commit();
        return;
    }
    requireFloDestination(file);
    writeFileAtomically(file, encodeFlo(m_refinement.result()));
}

} // namespace priorscope::ui
