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
    Image holes{};              ///< A mask of what is transparent, if anything is.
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
    bool fillsTransparency = false;
    std::optional<double> dustSensitivity{}; ///< If the mask has dust that was found.
    QString missingInput{};                  ///< What the user still has to supply before a run can start, or nothing.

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
