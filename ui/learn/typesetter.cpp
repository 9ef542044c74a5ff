#include "ui/learn/typesetter.h"

#include "engine/base/files.h"
#include "ui/widgets/form.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QTransform>

namespace priorscope::ui {
namespace {

using Box = TypesetFormula;
using Kind = Formula::Kind;

// In ems, as in TeX's fonts.
constexpr double mathAxis = 0.25;
constexpr double ruleThickness = 0.045;
constexpr double thinSpace = 1 / 6.0;

struct MathStyle {
    double size;
    bool display;
    bool script = false;

    [[nodiscard]] MathStyle smaller() const { return {size * (script ? 0.8 : 0.72), false, true}; }
};

void place(Box& box, const Box& part, double x, double rise = 0)
{
    box.outline.addPath(part.outline.translated(x, -rise));
    box.width = std::max(box.width, x + part.width);
    box.ascent = std::max(box.ascent, part.ascent + rise);
    box.descent = std::max(box.descent, part.descent - rise);
}

Box stretched(const Box& box, double across, double down)
{
    return {QTransform::fromScale(across, down).map(box.outline), box.width * across, box.ascent * down,
            box.descent * down};
}

Box glyphsOf(const std::string& text, double size)
{
    constexpr int designSize = 200; // large, so that no hinting bends the outlines
    static const QFont font = [] {
        QFontDatabase::addApplicationFont(toText(resourceFolder() / "fonts/latinmodern-math.otf"));
        QFont math("Latin Modern Math");
        math.setStyleHint(QFont::Serif);
        math.setPixelSize(designSize);
        return math;
    }();
    QPainterPath outline;
    outline.addText(0, 0, font, QString::fromStdString(text));
    const QRectF ink = outline.boundingRect();
    const double width = std::max(QFontMetricsF(font).horizontalAdvance(QString::fromStdString(text)), ink.right());
    return stretched({outline, width, -ink.top(), ink.bottom()}, size / designSize, size / designSize);
}

Box ruleOf(double width, double size)
{
    QPainterPath outline;
    outline.addRect(0, -ruleThickness * size / 2, width, ruleThickness * size);
    return {outline, width, ruleThickness * size / 2, ruleThickness * size / 2};
}

Box onAxis(const Box& part, double size)
{
    Box box;
    place(box, part, 0, (mathAxis * size) - ((part.ascent - part.descent) / 2));
    return box;
}

// NOLINTBEGIN(misc-no-recursion): the parser limits the depth
Box layOut(const Formula& formula, MathStyle style);

Box layOutRow(const Formula& row, MathStyle style)
{
    const auto classOf = [](const Formula& part) {
        return part.kind == Kind::Scripts ? part.parts.front().kind : part.kind;
    };
    Box box;
    bool afterValue = false;
    for (const Formula& part : row.parts) {
        const Kind kind = classOf(part);
        const bool isOperator = kind == Kind::Name || kind == Kind::Large || kind == Kind::Limits;
        double before = isOperator && afterValue ? thinSpace : 0;
        double after = isOperator || kind == Kind::Punctuation ? thinSpace : 0;
        if (kind == Kind::Relation || (kind == Kind::Binary && afterValue)) // a sign is not spaced
            before = after = kind == Kind::Relation ? 5 / 18.0 : 4 / 18.0;
        const double em = style.script ? 0 : style.size;
        place(box, layOut(part, style), box.width + (before * em));
        box.width += after * em;
        afterValue = kind != Kind::Binary && kind != Kind::Relation && kind != Kind::Punctuation && !isOperator
                     && part.text != "(" && part.text != "[";
    }
    return box;
}

Box layOutScripts(const Formula& formula, MathStyle style)
{
    const Box base = layOut(formula.parts[0], style);
    const Box below = layOut(formula.parts[1], style.smaller());
    const Box above = layOut(formula.parts[2], style.smaller());
    const double em = style.size;
    Box box;
    if (const Kind kind = formula.parts[0].kind; style.display && (kind == Kind::Large || kind == Kind::Limits)) {
        const double width = std::max({base.width, below.width, above.width});
        place(box, base, (width - base.width) / 2);
        place(box, below, (width - below.width) / 2, -base.descent - below.ascent - (0.15 * em));
        place(box, above, (width - above.width) / 2, base.ascent + above.descent + (0.12 * em));
        return box;
    }
    place(box, base, 0);
    place(box, below, base.width, -std::max((above.width > 0 ? 0.28 : 0.18) * em, base.descent));
    place(box, above, base.width + (0.03 * em), std::max(0.4 * em, base.ascent - (0.3 * em)));
    box.width += 0.04 * em;
    return box;
}

Box layOutFraction(const Formula& formula, MathStyle style)
{
    const MathStyle inner = style.display ? MathStyle{style.size, false} : style.smaller();
    const Box top = layOut(formula.parts[0], inner);
    const Box bottom = layOut(formula.parts[1], inner);
    const double em = style.size;
    const double width = std::max(top.width, bottom.width) + (0.35 * em);
    const double gap = (style.display ? 0.2 : 0.1) * em;
    Box box;
    place(box, ruleOf(width - (0.2 * em), em), 0.1 * em, mathAxis * em);
    place(box, top, (width - top.width) / 2, (mathAxis * em) + gap + std::max(top.descent, 0.15 * inner.size));
    place(box, bottom, (width - bottom.width) / 2, (mathAxis * em) - gap - std::max(bottom.ascent, 0.68 * inner.size));
    box.width = width;
    return box;
}

Box layOutRoot(const Formula& formula, MathStyle style)
{
    const Box inside = layOut(formula.parts[0], style);
    const double top = std::max(inside.ascent, 0.5 * style.size) + (0.18 * style.size);
    Box sign = glyphsOf("√", style.size);
    sign = stretched(sign, 0.85, (top + inside.descent + (0.12 * style.size)) / (sign.ascent + sign.descent));
    Box box;
    place(box, sign, 0, top - sign.ascent);
    place(box, ruleOf(inside.width + (0.1 * style.size), style.size), sign.width - (0.02 * style.size),
          top - (ruleThickness * style.size / 2));
    place(box, inside, sign.width);
    return box;
}

Box layOutFenced(const Formula& formula, MathStyle style)
{
    const Box inside = layOut(formula.parts[1], style);
    const double reach = std::max(inside.ascent - (mathAxis * style.size), inside.descent + (mathAxis * style.size));
    const double factor = std::max(2.1 * reach / style.size, 1.0);
    const auto fence = [&](const Formula& delimiter) {
        return onAxis(stretched(layOut(delimiter, style), std::sqrt(factor), factor), style.size);
    };
    Box box;
    for (const Box& part : {fence(formula.parts[0]), inside, fence(formula.parts[2])})
        place(box, part, box.width);
    return box;
}

Box layOut(const Formula& formula, MathStyle style)
{
    switch (formula.kind) {
    case Kind::Row:
        return layOutRow(formula, style);
    case Kind::Scripts:
        return layOutScripts(formula, style);
    case Kind::Fraction:
        return layOutFraction(formula, style);
    case Kind::Root:
        return layOutRoot(formula, style);
    case Kind::Fenced:
        return layOutFenced(formula, style);
    case Kind::Space:
        return {{}, static_cast<double>(formula.text.size()) * thinSpace * style.size};
    case Kind::Large:
        return onAxis(glyphsOf(formula.text, style.size * (style.display ? 1.35 : 1)), style.size);
    case Kind::Accent: {
        Box box = layOut(formula.parts[0], style);
        const Box accent = glyphsOf(formula.text, style.size);
        place(box, {accent.outline, 0, accent.ascent},
              (box.width / 2) + (0.08 * style.size) - accent.outline.boundingRect().center().x(),
              box.ascent - (0.44 * style.size));
        return box;
    }
    default:
        return glyphsOf(formula.text, style.size);
    }
}
// NOLINTEND(misc-no-recursion)

} // namespace

TypesetFormula typeset(const Formula& formula, double size, bool display)
{
    TypesetFormula result = layOut(formula, {size, display});
    result.outline.setFillRule(Qt::WindingFill);
    return result;
}

} // namespace priorscope::ui
