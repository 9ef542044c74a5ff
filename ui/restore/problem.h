#pragma once

#include "engine/pictures/masks.h"
#include "engine/pictures/picture_file.h"
#include "engine/restore/degrade.h"
#include "engine/workspace/restore_setup.h"
#include "ui/restore/timeline.h"
#include "ui/viewer/display_image.h"

namespace priorscope::ui {

/// The plane of an input that is worked on, ready to be shown.
struct Source {
    Source() = default;
    /// Takes a pass over the picture.
    explicit Source(Input from);

    /// Whether it is the user's, and not a sample.
    [[nodiscard]] bool isOwn() const { return input.credit.empty(); }

    Input input;
    Picture picture;
    QString name;
    ColourScale scale;
    Image holes; ///< A mask of what is transparent, if anything is.
    DisplayImage veil;
};

/// What a mask is made from. It is small, so that every step can be kept for undoing.
struct MaskDrawing {
    Image base{};
    bool fromTransparency = false;
    std::optional<double> dustSensitivity{};
    std::vector<BrushStroke> strokes{};
};

struct DamageSettings : DamageSetup {
    std::shared_ptr<const MaskDrawing> drawing; ///< Null unless the task takes the mask.
    Image kernelDrawing;
    QString missingInput; ///< What the user still has to supply before a run can start, or nothing.

    /// Whether the two give the same damaged picture and task, so that an iterate of one suits the other.
    [[nodiscard]] bool sameProblem(const DamageSettings& other) const;
};

/// One damaged picture, and the iterations on it so far.
struct Problem {
    Problem(Source from, DamageSettings with) : source(std::move(from)), damage(std::move(with)) {}

    /// For the solver's thread, once, before the window is told of this problem.
    void observe();

    /// `now` is of the same problem, and says what the user now gives of the noise.
    [[nodiscard]] RestoreRequest request(const DamageSettings& now, const RestoreOptions& options) const;
    /// The source with other pixels, as it is saved.
    [[nodiscard]] Picture pictureOf(Image pixels, bool restored) const;

    const Source source;
    const DamageSettings damage;
    Observation observation;
    Image damaged;  ///< The observation in the restored picture's shape.
    Image original; ///< The ground truth, if there is one.
    Timeline timeline;
};

} // namespace priorscope::ui
