#pragma once

#include "engine/base/area.h"
#include "ui/viewer/display_image.h"

namespace priorscope::ui {

struct Patch {
    Area area;
    DisplayImage image;
};

/// What a viewer shows. A picture that is still being made has patches on it, the later over the earlier.
struct Slide {
    QString title;
    DisplayImage image;
    std::vector<Patch> patches{};
    QString note{};      ///< Shown after the title.
    DisplayImage veil{}; ///< Over all, where the picture is transparent.

    /// That of the patches, if there are any.
    [[nodiscard]] const ColourScale& scale() const { return (patches.empty() ? image : patches.back().image).scale(); }
    [[nodiscard]] QStringList numbersAt(QPoint pixel) const;
    /// With the patches, which takes time. Throws an Error if they show something else than what lies under them.
    [[nodiscard]] Image values() const;
};

} // namespace priorscope::ui
