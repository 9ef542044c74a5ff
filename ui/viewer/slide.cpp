#include "ui/viewer/slide.h"

#include "engine/base/error.h"

#include <QStringList>

namespace priorscope::ui {

QStringList Slide::numbersAt(QPoint pixel) const
{
    for (std::size_t index = patches.size(); index-- > 0;) {
        const Patch& patch = patches[index];
        if (const QPoint corner(patch.area.left, patch.area.top); QRect(corner, patch.image.size()).contains(pixel))
            return patch.image.numbersAt(pixel - corner);
    }
    return image.numbersAt(pixel);
}

Image Slide::values() const
{
    if (scale() != image.scale())
        throw Error("This layer covers only a part of the picture so far. Let the restoration finish first.");
    std::vector<std::pair<Area, Image>> pieces(patches.size());
    std::ranges::transform(patches, pieces.begin(),
                           [](const Patch& patch) { return std::pair{patch.area, patch.image.values()}; });
    return pasted(image.values(), pieces);
}

} // namespace priorscope::ui
