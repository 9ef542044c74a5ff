#pragma once

#include <QWidget>

#include <optional>

class QCheckBox;
class QDoubleSpinBox;
class QSlider;

namespace priorscope::ui {

/// A labelled number with a slider, a box to type in, and optionally an automatic value.
class NumberSlider : public QWidget {
    Q_OBJECT
public:
    struct Scale {
        double low = 0;
        double high = 1;
        bool logarithmic = false;
        int decimals = 0; ///< A logarithmic scale shows three significant digits instead.
    };

    NumberSlider(const QString& label, const Scale& scale, const QString& suffix = {}, QWidget* parent = nullptr);

    /// Nothing while the value is automatic.
    [[nodiscard]] std::optional<double> value() const;

    // None of these emits edited().
    void setValue(std::optional<double> value);
    void offerAutomatic(bool offered);
    /// Shows what the automatic value came to, if it is in use.
    void showAutomatic(double value);
    void setSliderRange(double low, double high);
    void setDecimals(int decimals);
    /// What may be typed, which can go beyond the slider's range.
    void setTypedRange(double low, double high);

signals:
    void edited();

protected:
    void changeEvent(QEvent* event) override;

private:
    void fitBox();
    void display(double value, bool moveSlider = true);
    void takeEdit(double value, bool fromSlider);
    [[nodiscard]] double valueAt(int position) const;

    Scale m_scale;
    double m_value = 0;
    QCheckBox* m_automatic;
    QDoubleSpinBox* m_box;
    QSlider* m_slider;
};

} // namespace priorscope::ui
