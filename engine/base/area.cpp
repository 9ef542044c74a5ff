#include "engine/base/area_view.h"

#include <ATen/ops/arange.h>

namespace priorscope {

Image crop(const Image& image, const Area& area)
{
    if (image.empty() || area == Area::of(image.shape()))
        return image;
    const at::Tensor x = toTensor(image);
    if (area.top >= 0 && area.left >= 0 && area.bottom() <= image.height() && area.right() <= image.width())
        return toImage(viewOf(x, area));
    return toImage(x.index_select(2, at::arange(area.top, area.bottom()).remainder(image.height()))
                       .index_select(3, at::arange(area.left, area.right()).remainder(image.width())));
}

Image pasted(const Image& ground, const std::vector<std::pair<Area, Image>>& patches)
{
    if (patches.empty())
        return ground;
    const at::Tensor whole = toTensor(ground).clone();
    for (const auto& [area, patch] : patches)
        viewOf(whole, area).copy_(toTensor(patch));
    return toImage(whole);
}

} // namespace priorscope
