#pragma once

#include "engine/pictures/picture_file.h"
#include "engine/restore/degrade.h"
#include "ui/restore/timeline.h"
#include "ui/viewer/display_image.h"

namespace priorscope::ui {

/// A picture that the user has opened.
struct Source {
    Picture picture;
    QString name;
    QString credit; ///< Of a sample.
    Path file;      ///< Empty for a sample or a pasted picture.
    ColourScale scale;
    bool forCompletion = false; ///< A sample that is best shown with most of its pixels missing.
};

/// 0..1, unless the values are clearly in other units.
ValueRange displayRange(const Image& pixels);

/// Works out how to show the picture, which takes a pass over it.
Source makeSource(Picture picture, QString name, QString credit = {}, Path file = {});

struct DamageSettings {
    /// "Damage it for me": the source is the ground truth. Otherwise it is already damaged.
    bool simulate = true;
    Observation kind; ///< Without its image.
    DamageOptions options;
    bool generateKernel = true; ///< When simulating a blur, and not reading its kernel from a file.

    /// What the user still has to supply before a run can start, or nothing.
    [[nodiscard]] QString missingInput() const;
    /// Whether the two give the same damaged picture and task, so that an iterate of one suits the other.
    [[nodiscard]] bool sameProblem(const DamageSettings& other) const;
};

/// One damaged picture, and the iterations on it so far.
struct Problem {
    Problem(Source from, DamageSettings with) : source(std::move(from)), damage(std::move(with)) {}

    /// For the solver's thread, once, before the window is told of this problem.
    void observe();

    /// `sigma` is the noise level as the user now gives it, which does not apply to simulated damage.
    [[nodiscard]] RestoreRequest request(std::optional<double> sigma, const RestoreOptions& options) const;

    const Source source;
    const DamageSettings damage;
    Observation observation;
    Image damaged;  ///< The observation in the restored picture's shape.
    Image original; ///< The ground truth, if there is one.
    Timeline timeline;
};

} // namespace priorscope::ui
