#include "ui/viewer/figure.h"

#include "engine/pictures/picture_file.h"
#include "ui/theme.h"
#include "ui/viewer/display_image.h"
#include "ui/widgets/pdf.h"

#include <QPainter>

namespace priorscope::ui {
namespace {

constexpr int figureGap = 10;
constexpr int labelHeight = 30;

QSize panelSizeOf(const Figure& figure)
{
    return figure.panels.front()
        .picture.size()
        .scaled(figure.panelSide, figure.panelSide, Qt::KeepAspectRatio)
        .expandedTo({1, 1});
}

QSize sizeOf(const Figure& figure)
{
    const QSize panel = panelSizeOf(figure);
    return {((panel.width() + figureGap) * static_cast<int>(figure.panels.size())) + figureGap,
            panel.height() + figureGap + labelHeight};
}

QRectF partOf(const QRectF& area, const QRectF& detail)
{
    return (QTransform::fromScale(area.width(), area.height()) * QTransform::fromTranslate(area.left(), area.top()))
        .mapRect(detail);
}

void paintInset(QPainter& painter, const QImage& picture, const QRectF& area, const QRectF& detail)
{
    const QImage part = picture.copy(partOf(picture.rect(), detail).toAlignedRect());
    const double side = 0.5 * std::min(area.width(), area.height());
    QRectF inset({}, QSizeF(part.size()).scaled(side, side, Qt::KeepAspectRatio));
    // In the corner that is farthest from the detail.
    inset.moveTopLeft({detail.center().x() > 0.5 ? area.left() : area.right() - inset.width(),
                       detail.center().y() > 0.5 ? area.top() : area.bottom() - inset.height()});
    painter.drawImage(inset, part);
    painter.setPen(QPen(QColor(0xe69f00), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(inset.adjusted(1, 1, -1, -1));
    painter.drawRect(partOf(area, detail));
}

void paintFigure(QPaintDevice& device, const Figure& figure, int magnification)
{
    QPainter painter(&device);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    QFont font = painter.font();
    font.setPixelSize(14);
    painter.setFont(font);
    QRect area({figureGap, figureGap}, panelSizeOf(figure));
    for (const auto& [label, picture] : figure.panels) {
        const QSize pixels = area.size() * magnification;
        painter.drawImage(area, picture.width() > pixels.width()
                                    ? picture.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                    : picture);
        if (figure.detail)
            paintInset(painter, picture, area, *figure.detail);
        painter.setPen(Theme::paper().text);
        painter.drawText(QRect(area.left(), area.bottom(), area.width(), labelHeight), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(label, Qt::ElideMiddle, area.width()));
        area.translate(area.width() + figureGap, 0);
    }
}

} // namespace

QRectF Figure::detailAround(QPointF centre, QSize picture)
{
    const double side = std::min(picture.width(), picture.height()) / 5.0;
    const QSizeF size(side / picture.width(), side / picture.height());
    const auto start = [](double middle, double length) { return std::clamp(middle - (length / 2), 0.0, 1 - length); };
    return {{start(centre.x(), size.width()), start(centre.y(), size.height())}, size};
}

QImage Figure::draw(int magnification) const
{
    QImage image(sizeOf(*this) * magnification, QImage::Format_RGB32);
    image.setDevicePixelRatio(magnification);
    image.fill(Qt::white);
    paintFigure(image, *this, magnification);
    return image;
}

StagedFile Figure::stage(const Path& file) const
{
    if (extensionOf(file) != ".pdf")
        return stagePicture(file, {toImage(toBitmap(draw(2)))});
    return {file, paintPdf(sizeOf(*this), [&](QPaintDevice& page) { paintFigure(page, *this, 3); }).toStdString()};
}

QString figureFilter()
{
    return QObject::tr("Figures (*.png *.pdf *.jpg *.tif)");
}

QString animationFilter()
{
    return QObject::tr("Animations (*.gif *.mp4 *.webp)");
}

} // namespace priorscope::ui
