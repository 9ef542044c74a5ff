#pragma once

#include "engine/pictures/rendering.h"

#include <QImage>
#include <QString>

namespace priorscope::ui {

/// How values become colours on the screen.
struct ColourScale {
    ValueRange range;
    bool falseColour = false;
    double unit = 1; ///< What a value is multiplied by when it is shown as a number.
    std::shared_ptr<const std::string> profile{};

    [[nodiscard]] Bitmap render(const Image& values) const;
    bool operator==(const ColourScale&) const = default;
};

/// An image made ready to paint. That takes time on a large one, so make it off the GUI thread.
class DisplayImage {
public:
    DisplayImage() = default;
    /// `marks` is a mask to show on it, or empty.
    DisplayImage(Image values, const ColourScale& scale, Image marks = {});

    /// A chequerboard to paint over a picture, which hides it as far as it is transparent.
    static DisplayImage veilFor(const Image& alpha);

    [[nodiscard]] bool empty() const { return m_values.empty(); }
    [[nodiscard]] QSize size() const { return {m_values.width(), m_values.height()}; }
    [[nodiscard]] const Image& values() const { return m_values; }
    [[nodiscard]] const ColourScale& scale() const { return m_scale; }

    [[nodiscard]] bool shows(const Image& values, const ColourScale& scale, const Image& marks) const
    {
        return m_values.isSame(values) && m_scale == scale && m_marks.isSame(marks);
    }

    /// The smallest copy that still has a pixel for each screen pixel at `zoom`.
    [[nodiscard]] const QImage& atZoom(double zoom) const;
    /// A pixel's value in each channel.
    [[nodiscard]] QStringList numbersAt(QPoint pixel) const;

private:
    void addLevels(QImage full);

    Image m_values;
    ColourScale m_scale;
    Image m_marks;
    std::vector<QImage> m_levels;
};

/// To three significant digits, or as a whole number.
QString figure(double value);

QImage toQImage(const Bitmap& bitmap);
Bitmap toBitmap(const QImage& image);

/// The false colours from low to high, as one row.
QImage falseColourRamp();

} // namespace priorscope::ui
