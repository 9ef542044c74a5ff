#pragma once

#include <QColor>
#include <QIcon>
#include <QObject>

#include <array>
#include <cstdint>

namespace priorscope::ui {

enum class Appearance : std::uint8_t { System, Light, Dark };

struct Colours {
    QColor panel;
    QColor field;
    QColor hover;
    QColor well;
    QColor raised;
    QColor line;
    QColor text;
    QColor muted;
    QColor faint;
    QColor accent;
    QColor glow;
    QColor notice;
    QColor alarm;
    QColor canvas;                ///< Behind the picture. Neutral, so that it does not tint the picture to the eye.
    std::array<QColor, 4> curves; ///< After Okabe and Ito's, which stay apart for colour-blind eyes.
};

/// The application's look. Widgets that paint themselves read colours() and listen for changed().
class Theme : public QObject {
    Q_OBJECT
public:
    static Theme& instance();

    /// The user's last choice.
    static Appearance remembered();
    static void remember(Appearance appearance);

    void apply(Appearance appearance);
    [[nodiscard]] const Colours& colours() const { return m_colours; }

    /// For exports: the light colours, on white.
    static Colours paper();
    /// An icon from the resources, drawn in `colour`.
    [[nodiscard]] QIcon icon(const QString& name, const QColor& colour) const;

signals:
    void changed();

private:
    Theme();

    bool m_systemIsDark;
    Colours m_colours;
};

} // namespace priorscope::ui
