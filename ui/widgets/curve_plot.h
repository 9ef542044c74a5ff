#pragma once

#include <QWidget>

#include <optional>

class QCPItemStraightLine;
class QCPItemText;
class QCustomPlot;
class QLabel;

namespace priorscope::ui {

struct Colours;

/// Up to four curves, with a cursor and their values there.
class CurvePlot : public QWidget {
    Q_OBJECT
public:
    /// A curve has a value for each iteration. NaN leaves a gap.
    using Curve = QVector<double>;

    struct Series {
        Curve x{};
        Curve y{};
        Curve low{}; ///< With `high`, a band around the curve. May be empty.
        Curve high{};
    };

    CurvePlot(const QString& title, const QStringList& curveNames, QWidget* parent = nullptr);

    [[nodiscard]] QString title() const { return m_title; }
    /// For axes that do not count iterations. A `fractional` one has ticks between the whole numbers.
    void setAxis(const QString& name, bool fractional);
    /// Draws a dashed line at the value that the curves should have.
    void setTarget(double value);
    /// How a value is written, as in QString::number.
    void setNumberFormat(char format, int precision, const QString& unit = {});
    /// What to say when there are no values.
    void setEmptyText(const QString& text);
    /// Use a logarithmic axis with ticks at the powers of `base`, whenever the values span two of them.
    void preferLogarithmic(double base);

    /// `marks` are iterations to draw a line at.
    void display(const std::vector<Curve>& curves, int cursor, const std::vector<int>& marks);
    /// For curves that have values only at `iterations`, on an axis up to `end`. `cursor` is an index into them.
    void displayAgainst(const Curve& iterations, int end, const std::vector<Curve>& curves, int cursor,
                        const std::vector<int>& marks = {});

    /// For curves that each have their own points. Their names are used only in exports.
    void displaySeries(const std::vector<Series>& series, const QStringList& names, double end, double cursor);

    /// The same, for the curves that it was made with, at their ends.
    void displayNamed(const std::vector<Series>& series, double end) { draw(series, end, end, {}); }

    [[nodiscard]] QByteArray toPdf() const;
    /// A row for each point of each curve.
    [[nodiscard]] QByteArray toCsv() const;

signals:
    /// The user pressed or dragged on the plot.
    void picked(double x);
    void hovered(double x);

private:
    void applyTheme();
    void paintWith(const Colours& colours) const;
    void draw(const std::vector<Series>& series, double end, double cursor, const std::vector<int>& marks);
    void scaleAxes(double end);
    QCPItemStraightLine* addLine(QPointF from, QPointF to, const QPen& pen);

    QCustomPlot* m_plot;
    QCPItemText* m_emptyText;
    QString m_title;
    QString m_axis = tr("Iteration");
    bool m_fractional = false;
    std::optional<double> m_target;
    QStringList m_names;
    std::vector<Series> m_series;
    std::vector<QLabel*> m_values;
    std::vector<QCPItemStraightLine*> m_lines;
    char m_format = 'g';
    int m_precision = 4;
    QString m_unit;
    double m_logBase = 0;
};

} // namespace priorscope::ui
