#pragma once

// What the analyses' commands share.

#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "engine/analysis/analysis.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/rendering.h"

namespace priorscope::cli {

/// The prior and the hardware.
struct SubjectFlags {
    PriorChoice prior;
    std::optional<double> scale;
    ComputeOptions compute;

    void addTo(CLI::App& command);
    [[nodiscard]] Subject open(std::optional<int> channels) const
    {
        return Subject::open(prior, channels, compute, scale);
    }
};

/// The files of a run beside its result: an animation, and a table with a row for each step.
class RunFiles {
public:
    void addTo(CLI::App& command);
    /// Fails before the work, if it would fail after it.
    void requireDestinations() const;

    /// `picture` is called only for the steps that the animation keeps.
    void record(int step, const Json& row, const std::function<Image()>& picture);
    /// An array for each name in the rows.
    [[nodiscard]] Json columns() const;

    /// Writes these files and `others`, or none.
    void commitWith(std::vector<StagedFile> others, const Image& lastPicture);

private:
    std::string m_animation;
    std::string m_table;
    std::vector<Json> m_rows;
    std::vector<Bitmap> m_frames;
    int m_stride = 1;
};

/// Shows each state, the first included, to `observe`, which returns how many of `steps` are done.
template <class State>
void runToEnd(Analysis<State>& analysis, const std::string& title, int steps, const auto& observe)
{
    Progress progress(title);
    do
        progress.update(observe(analysis.state()), std::max(steps, 1));
    while (analysis.advance());
    if (!analysis.caveat().empty())
        progress.note(analysis.caveat());
}

/// About as wide as high, with thin lines between the pictures.
Image gridOf(const std::vector<Image>& pictures, bool lines = true);

double meanOf(const std::vector<double>& values);

/// Adds `picture` to `files` for `path`, and says on standard error what the format drops.
void stageResult(std::vector<StagedFile>& files, const Path& path, const Picture& picture);

} // namespace priorscope::cli
