#include "ui/analyse/region_picker.h"

#include "engine/base/area.h"
#include "engine/pictures/samples.h"
#include "ui/theme.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMouseEvent>
#include <QPainter>

namespace priorscope::ui {
namespace {

constexpr int thumbnailHeight = 104;

Image partOf(const Image& whole, const QRect& region)
{
    return crop(whole, {region.top(), region.left(), region.height(), region.width()});
}

/// Every so-manyth pixel, which takes no longer on a large picture.
Image thinned(const Image& picture)
{
    const int stride = 1 + (picture.height() / (4 * thumbnailHeight));
    const Shape shape{picture.channels(), picture.height() / stride, std::max(picture.width() / stride, 1)};
    std::vector<float> values;
    for (int channel = 0; channel < shape.channels; ++channel) {
        for (int y = 0; y < shape.height; ++y) {
            for (int x = 0; x < shape.width; ++x)
                values.push_back(picture.at(channel, y * stride, x * stride));
        }
    }
    return {shape, std::move(values)};
}

} // namespace

Image Specimens::first() const
{
    return partOf(whole, region);
}

std::vector<Image> Specimens::several(int count) const
{
    const int pitch = sheet ? sheetPitch : 1;
    const QSize places(((whole.width() - region.width()) / pitch) + 1,
                       ((whole.height() - region.height()) / pitch) + 1);
    std::vector<Image> parts;
    QList<QPoint> taken;
    for (int tried = 0; tried < 8 * count && taken.size() < count; ++tried) {
        // Steps by the plastic number's inverse powers spread evenly over a rectangle.
        const QPoint corner(((region.left() / pitch) + qRound(tried * 0.75488 * places.width())) % places.width(),
                            ((region.top() / pitch) + qRound(tried * 0.56984 * places.height())) % places.height());
        if (!taken.contains(corner)) {
            taken << corner;
            parts.push_back(partOf(whole, {corner * pitch, region.size()}));
        }
    }
    return parts;
}

RegionPicker::RegionPicker(const QString& objectName, int side, QWidget* parent)
    : QWidget(parent), m_size(comboBox(objectName)), m_sizeRow(labelled(tr("Part"), m_size))
{
    for (const int choice : {32, 64, 96, 128, 192, 256})
        m_size->addItem(tr("%1 × %1").arg(choice), choice);
    m_size->addItem(tr("The whole picture"), std::numeric_limits<int>::max());
    m_size->setCurrentIndex(m_size->findData(side));
    setToolTip(tr("Drag the frame to the part to analyse"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addSpacing(thumbnailHeight + 8);
    column->addWidget(m_sizeRow);
    connect(m_size, &QComboBox::activated, this, [this] {
        if (placeAround(m_specimens.region.center()))
            emit edited();
    });
}

void RegionPicker::setPicture(const Image& picture, ValueRange range, bool sheet, std::optional<QPoint> centre)
{
    m_specimens = {picture, range, {}, sheet};
    m_thumbnail = toQImage(renderPicture(thinned(picture), range));
    m_sizeRow->setVisible(!sheet);
    placeAround(centre.value_or(QPoint(picture.width(), picture.height()) / 2));
}

QRectF RegionPicker::thumbnailArea() const
{
    const QSizeF size = QSizeF(m_thumbnail.size()).scaled(width(), thumbnailHeight, Qt::KeepAspectRatio);
    return {{(width() - size.width()) / 2, (thumbnailHeight - size.height()) / 2}, size};
}

bool RegionPicker::placeAround(QPoint centre)
{
    const QSize whole(m_specimens.whole.width(), m_specimens.whole.height());
    const int side = m_specimens.sheet ? sheetSide : m_size->currentData().toInt();
    const QSize size = whole.boundedTo({side, side});
    const auto start = [&](int middle, int length, int room) {
        return std::clamp(m_specimens.sheet ? middle / sheetPitch * sheetPitch : middle - ((length - 1) / 2), 0,
                          room - length);
    };
    const QRect region(
        {start(centre.x(), size.width(), whole.width()), start(centre.y(), size.height(), whole.height())}, size);
    update();
    return std::exchange(m_specimens.region, region) != region;
}

void RegionPicker::paintEvent(QPaintEvent* /*event*/)
{
    if (m_specimens.whole.empty())
        return;
    const QRectF area = thumbnailArea();
    const double zoom = area.width() / m_specimens.whole.width();
    QPainter painter(this);
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(area, m_thumbnail);
    const QRectF frame(area.topLeft() + (QPointF(m_specimens.region.topLeft()) * zoom),
                       QSizeF(m_specimens.region.size()) * zoom);
    painter.setPen(QPen(Qt::white, 3.5));
    painter.drawRect(frame);
    painter.setPen(QPen(Theme::instance().colours().accent, 2));
    painter.drawRect(frame);
}

void RegionPicker::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void RegionPicker::mouseMoveEvent(QMouseEvent* event)
{
    const QRectF area = thumbnailArea();
    if (!m_specimens.whole.empty() && area.contains(event->position())
        && placeAround(((event->position() - area.topLeft()) * (m_specimens.whole.width() / area.width())).toPoint()))
        emit edited();
}

} // namespace priorscope::ui
