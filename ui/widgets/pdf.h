#pragma once

#include <QBuffer>
#include <QPdfWriter>

#include <functional>

namespace priorscope::ui {

/// A document of one page, on which `paint` draws in the units and font sizes of a screen.
inline QByteArray paintPdf(QSize size, const std::function<void(QPaintDevice&)>& paint)
{
    constexpr int dotsPerInch = 96;
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter page(&buffer);
    page.setCreator("Priorscope");
    page.setResolution(dotsPerInch);
    page.setPageSize(QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    page.setPageMargins({});
    paint(page);
    return buffer.data();
}

} // namespace priorscope::ui
