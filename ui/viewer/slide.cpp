#include "ui/viewer/slide.h"

#include "engine/base/error.h"

#include <QStringList>

namespace priorscope::ui {

QStringList Slide::numbersAt(QPoint pixel) const
{
    const auto top = std::find_if(patches.rbegin(), patches.rend(), [&](const Patch& patch) {
        return QRect({patch.area.left, patch.area.top}, patch.image.size()).contains(pixel);
    });
    return top == patches.rend() ? image.numbersAt(pixel)
                                 : top->image.numbersAt(pixel - QPoint(top->area.left, top->area.top));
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
