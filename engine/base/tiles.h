#pragma once

#include <ATen/core/Tensor.h>

namespace priorscope {

/// One tile of a large picture: its own pixels, and those that it is seen with.
struct Cutout {
    struct Span {
        std::int64_t seenBegin;
        std::int64_t begin;
        std::int64_t end;
        std::int64_t seenEnd;
    };

    Span rows;
    Span columns;

    // Each is a view of an [N, C, H, W] tensor.
    [[nodiscard]] at::Tensor seenPart(const at::Tensor& whole) const;
    [[nodiscard]] at::Tensor ownPart(const at::Tensor& whole) const;
    [[nodiscard]] at::Tensor ownPartOfSeen(const at::Tensor& seen) const;
};

/// Tiles of about `side` at most, which start at multiples of `margin`. Up to `side` squared pixels make one tile.
std::vector<Cutout> tilesOf(const at::Tensor& whole, std::int64_t side, std::int64_t margin);

} // namespace priorscope
