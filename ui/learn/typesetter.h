#pragma once

#include "engine/lessons/formula.h"

#include <QPainterPath>

namespace priorscope::ui {

/// A formula as outlines, with its origin at the left of its baseline.
struct TypesetFormula {
    QPainterPath outline;
    double width = 0;
    double ascent = 0;
    double descent = 0;
};

/// `size` is the em, in pixels. A `display` has large sums and fractions.
TypesetFormula typeset(const Formula& formula, double size, bool display);

} // namespace priorscope::ui
