#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QSettings>
#include <QSvgRenderer>

namespace priorscope::ui {
namespace {

constexpr const char* appearanceKey = "appearance";

Colours lightColours()
{
    return {.panel = 0xf6f7f9,
            .field = 0xffffff,
            .hover = 0xeceff3,
            .well = 0xe6e9ee,
            .raised = 0xffffff,
            .line = 0xd5d9e0,
            .text = 0x1c2128,
            .muted = 0x5a6370,
            .faint = 0xa3aab5,
            .accent = 0x2f6fed,
            .glow = 0x5288f2,
            .notice = 0xe1ecff,
            .alarm = 0xffe2df,
            .canvas = 0xdcdcdc,
            .curves = {0x0072b2, 0xd55e00, 0x009e73, 0xb85c94}};
}

Colours darkColours()
{
    return {.panel = 0x202328,
            .field = 0x2b2f36,
            .hover = 0x353a43,
            .well = 0x16181c,
            .raised = 0x353a43,
            .line = 0x3a3f48,
            .text = 0xe8eaee,
            .muted = 0xa0a8b4,
            .faint = 0x5d6470,
            .accent = 0x3b78f0,
            .glow = 0x6097f7,
            .notice = 0x203453,
            .alarm = 0x56262a,
            .canvas = 0x131313,
            .curves = {0x56b4e9, 0xe69f00, 0x1fb58b, 0xe08dbb}};
}

QByteArray readResource(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette paletteOf(const Colours& colours)
{
    QPalette palette(colours.field, colours.panel);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.faint);
    }
    palette.setColor(QPalette::Base, colours.field);
    palette.setColor(QPalette::AlternateBase, colours.panel);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    return palette;
}

QString styleSheetOf(const Colours& c)
{
    QString sheet = QString::fromUtf8(readResource(":/style.qss"));
    for (const auto& [name, colour] : {std::pair{"@panel", c.panel},
                                       {"@field", c.field},
                                       {"@hover", c.hover},
                                       {"@well", c.well},
                                       {"@raised", c.raised},
                                       {"@line", c.line},
                                       {"@text", c.text},
                                       {"@muted", c.muted},
                                       {"@faint", c.faint},
                                       {"@accent", c.accent},
                                       {"@glow", c.glow},
                                       {"@notice", c.notice},
                                       {"@alarm", c.alarm}})
        sheet.replace(name, colour.name());
    return sheet;
}

} // namespace

Theme& Theme::instance()
{
    static Theme theme;
    return theme;
}

Theme::Theme() : m_systemIsDark(QApplication::palette().window().color().lightnessF() < 0.5F)
{
    QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    QApplication::setFont(font);
    apply(Appearance::System);
}

Appearance Theme::remembered()
{
    return static_cast<Appearance>(
        std::clamp(QSettings().value(appearanceKey).toInt(), 0, static_cast<int>(Appearance::Dark)));
}

void Theme::remember(Appearance appearance)
{
    QSettings().setValue(appearanceKey, static_cast<int>(appearance));
}

void Theme::apply(Appearance appearance)
{
    const bool dark = appearance == Appearance::System ? m_systemIsDark : appearance == Appearance::Dark;
    m_colours = dark ? darkColours() : lightColours();
    QApplication::setPalette(paletteOf(m_colours));
    qApp->setStyleSheet(styleSheetOf(m_colours));
    emit changed();
}

Colours Theme::paper()
{
    Colours colours = lightColours();
    colours.panel = colours.canvas = Qt::white;
    return colours;
}

QIcon Theme::icon(const QString& name, const QColor& colour) const
{
    QIcon icon;
    for (const auto& [mode, ink] : {std::pair{QIcon::Normal, colour}, {QIcon::Disabled, m_colours.faint}}) {
        QSvgRenderer renderer(readResource(":/icons/" + name + ".svg").replace("currentColor", ink.name().toUtf8()));
        for (const int side : {16, 32, 64}) {
            QPixmap pixmap(side, side);
            pixmap.fill(Qt::transparent);
            QPainter painter(&pixmap);
            renderer.render(&painter);
            painter.end();
            icon.addPixmap(pixmap, mode);
        }
    }
    return icon;
}

} // namespace priorscope::ui
