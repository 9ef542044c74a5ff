#include "ui/viewer/display_image.h"

#include <QStringList>

#include <numeric>

namespace priorscope::ui {

Bitmap ColourScale::render(const Image& values) const
{
    if (falseColour)
        return renderFalseColour(values, range);
    return profile ? inSrgb(renderPicture(values, range), *profile) : renderPicture(values, range);
}

QString figure(double value)
{
    const double size = std::abs(value);
    return size >= 1000 && size < 1e6 ? QString::number(value, 'f', 0) : QString::number(value, 'g', 3);
}

QImage toQImage(const Bitmap& bitmap)
{
    const QImage view(bitmap.bytes.data(), bitmap.width, bitmap.height, qsizetype{bitmap.width} * bitmap.channels,
                      bitmap.channels == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    return view.convertToFormat(QImage::Format_RGB32);
}

Bitmap toBitmap(const QImage& image)
{
    const QImage packed = image.convertToFormat(QImage::Format_RGB888);
    Bitmap bitmap{image.width(), image.height(), 3, {}};
    for (int row = 0; row < image.height(); ++row)
        std::copy_n(packed.constScanLine(row), 3 * image.width(), std::back_inserter(bitmap.bytes));
    return bitmap;
}

QImage falseColourRamp()
{
    constexpr int shades = 256;
    std::vector<float> ramp(shades);
    std::ranges::iota(ramp, 0);
    return toQImage(renderFalseColour({{1, 1, shades}, ramp}, {0, shades - 1}));
}

DisplayImage::DisplayImage(Image values, const ColourScale& scale, Image marks)
    : m_values(std::move(values)), m_scale(scale), m_marks(std::move(marks))
{
    const Bitmap bitmap = scale.render(m_values);
    addLevels(m_marks.empty() ? toQImage(bitmap) : toQImage(withMarks(bitmap, m_marks)));
}

DisplayImage DisplayImage::veilFor(const Image& alpha)
{
    const int square = std::max(std::max(alpha.width(), alpha.height()) / 80, 2);
    QImage board(alpha.width(), alpha.height(), QImage::Format_ARGB32_Premultiplied);
    if (board.isNull())
        throw std::bad_alloc();
    for (int y = 0; y < alpha.height(); ++y) {
        const std::span row(reinterpret_cast<QRgb*>(board.scanLine(y)), static_cast<std::size_t>(alpha.width()));
        for (int x = 0; QRgb& pixel : row) {
            const int grey = ((x / square) + (y / square)) % 2 == 0 ? 204 : 153;
            pixel =
                qPremultiply(qRgba(grey, grey, grey, qRound(255 * (1 - std::clamp(alpha.at(0, y, x++), 0.0F, 1.0F)))));
        }
    }
    DisplayImage veil;
    veil.m_values = alpha;
    veil.addLevels(board);
    return veil;
}

void DisplayImage::addLevels(QImage full)
{
    constexpr int smallestSide = 256;
    if (full.isNull())
        throw std::bad_alloc();
    m_levels.push_back(std::move(full));
    while (std::min(m_levels.back().width(), m_levels.back().height()) > smallestSide)
        m_levels.push_back(
            m_levels.back().scaled(m_levels.back().size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

const QImage& DisplayImage::atZoom(double zoom) const
{
    std::size_t level = 0;
    while (level + 1 < m_levels.size() && m_levels[level + 1].width() >= zoom * m_values.width())
        ++level;
    return m_levels[level];
}

QStringList DisplayImage::numbersAt(QPoint pixel) const
{
    QStringList numbers;
    for (int channel = 0; channel < m_values.channels(); ++channel) {
        const double value = m_values.at(channel, pixel.y(), pixel.x()) * m_scale.unit;
        numbers << (m_scale.unit == 1 ? QString::number(value, 'g', std::abs(value) < 1e4 ? 4 : 6)
                                      : QString::number(value, 'f', 1));
    }
    return numbers;
}

} // namespace priorscope::ui
