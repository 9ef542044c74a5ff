#pragma once

#include "ui/restore/problem.h"
#include "ui/viewer/viewer.h"

namespace priorscope {
struct Removed;
}

namespace priorscope::ui {

enum class Layer : std::uint8_t { Original, Degraded, Current, Error, Energy, Removed };
inline constexpr std::array allLayers{Layer::Original, Layer::Degraded, Layer::Current,
                                      Layer::Error,    Layer::Energy,   Layer::Removed};

QString layerTitle(Layer layer);
QString explanationOf(Layer layer);
/// Original and Error need a ground truth, and Removed stands in for them where there is none.
bool isOffered(Layer layer, bool hasOriginal);

/// What a frame took away from the problem's damaged picture.
Removed removedIn(const Frame& frame, const Image& damaged);
/// "96 % like noise"
QString likenessText(const Removed& removed);

/// Makes the slides of a problem's layers, and reuses those that have not changed. For one thread at a time.
class LayerRenderer {
public:
    /// `frames` lie over each other, and over the degraded picture where none covers it. The mask is shown on that,
    /// and with `marksResult` on the result too.
    Slide render(Layer layer, const Problem& problem, const std::vector<Frame>& frames, bool marksResult);

private:
    struct Rendered {
        Image from; ///< A frame's picture.
        Image marks;
        Patch patch;
        QString note;
    };

    Slide renderOpaque(Layer layer, const Problem& problem, const std::vector<Frame>& frames, bool marksResult);
    DisplayImage still(Layer layer, const Image& values, const ColourScale& scale, const Image& marks);
    static Rendered renderFrame(Layer layer, const Problem& problem, const Frame& frame, const Image& marks,
                                const Rendered* first);

    std::array<DisplayImage, 2> m_stills; ///< Original and Degraded.
    std::array<std::vector<Rendered>, allLayers.size()> m_recent;
};

} // namespace priorscope::ui
