#pragma once

// One refinement of a depth map or a flow, from its files to its result. Nothing here touches a widget.

#include "engine/fields/refine.h"
#include "engine/pictures/picture_file.h"
#include "ui/viewer/viewer.h"

namespace priorscope::ui {

struct FieldSettings {
    Use use = Use::Depth;
    Path main{};      ///< The depth map, or the first frame. Empty for the sample.
    Path companion{}; ///< The guide, or the second frame.
    Path initial{};   ///< A flow's.
    Path truth{};
    std::optional<double> sigma{};
    RefineOptions options{};
};

/// The layers of a depth map and of a flow, which pair up.
enum class FieldLayer : std::uint8_t { Colours, Shape, Evidence, Error, Inside };

class FieldJob {
public:
    /// Reads the files and refines. Throws an Error that names the cause.
    FieldJob(FieldSettings settings, const std::stop_token& stop);

    [[nodiscard]] const FieldSettings& settings() const { return m_settings; }
    [[nodiscard]] const Refinement& refinement() const { return m_refinement; }
    [[nodiscard]] const Image& truth() const { return m_truth; }
    [[nodiscard]] bool hasGuide() const { return !m_companion.empty(); }
    /// Of the colour wheel, in pixels.
    [[nodiscard]] double reach() const { return m_reach; }
    /// At the start and after each step: the RMS error of a depth map, or a flow's end-point error. Empty with no
    /// truth.
    [[nodiscard]] const std::vector<double>& errors() const { return m_errors; }

    /// What came in, at 0, and then the model's steps.
    [[nodiscard]] const Image& field(int step) const;
    [[nodiscard]] int lastStep() const { return static_cast<int>(m_refinement.run.steps.size()) - 1; }

    /// A step, and what to compare it with.
    [[nodiscard]] std::pair<Slide, Slide> slides(FieldLayer layer, int step) const;
    [[nodiscard]] DisplayImage render(FieldLayer layer, const Image& field) const;

    [[nodiscard]] Path suggestedFile() const;
    void save(const Path& file) const;

private:
    void refineMap(const std::stop_token& stop);
    void refineFrames(const std::stop_token& stop);
    [[nodiscard]] bool isDepth() const { return m_settings.use == Use::Depth; }

    FieldSettings m_settings;
    Picture m_main;
    Image m_companion;
    Image m_truth;
    Refinement m_refinement;
    std::vector<double> m_errors;
    ValueRange m_range;
    ValueRange m_errorRange;
    double m_reach = 1;
};

} // namespace priorscope::ui
