#include "ui/learn/lesson_text.h"

#include "ui/learn/typesetter.h"
#include "ui/theme.h"

#include <QPainter>
#include <QResizeEvent>
#include <QTextBlock>
#include <QtMath>

namespace priorscope::ui {
namespace {

constexpr int textMargin = 20;

QImage pictureOf(const TypesetFormula& formula, double middle, double pixelRatio)
{
    // Qt centres a picture on the line, so the picture is made even around that height.
    const double reach = std::max(formula.ascent - middle, formula.descent + middle) + 0.5;
    QImage picture(qCeil((formula.width + 2) * pixelRatio), qCeil(2 * reach * pixelRatio),
                   QImage::Format_ARGB32_Premultiplied);
    picture.setDevicePixelRatio(pixelRatio);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor ink = Theme::instance().colours().text;
    painter.setPen(QPen(ink, 0.25)); // the font is cut for paper, and is faint on a screen
    painter.setBrush(ink);
    painter.drawPath(formula.outline.translated(1, reach + middle));
    return picture;
}

} // namespace

LessonText::LessonText(QWidget* parent) : QTextBrowser(parent)
{
    setObjectName("lessonText");
    setAccessibleName(tr("The lesson's text"));
    setOpenLinks(false);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&Theme::instance(), &Theme::changed, this, &LessonText::compose);
}

void LessonText::display(const LessonPage& page)
{
    m_page = page;
    compose();
}

QVariant LessonText::loadResource(int /*type*/, const QUrl& name)
{
    QImage nothing(1, 1, QImage::Format_ARGB32);
    nothing.fill(Qt::transparent);
    return name.scheme() == "formula" ? m_formulas.value(name.path().toInt(), {nothing, false}).first : nothing;
}

QString LessonText::withFormulas(const std::string& text)
{
    const double size = 1.17 * QFontInfo(font()).pixelSize();
    const double room = std::max(width() - (2 * textMargin) - 16, 50);
    QString markdown;
    for (const Passage& passage : passagesOf(text)) {
        if (passage.kind == Passage::Kind::Markdown) {
            markdown += QString::fromStdString(passage.text);
            continue;
        }
        const bool display = passage.kind == Passage::Kind::Display;
        const Formula formula = parseFormula(passage.text);
        const double fit = std::min(room / typeset(formula, size, display).width, 1.0);
        const TypesetFormula set = typeset(formula, size * fit, display);
        markdown +=
            QString(display ? "\n\n![formula](formula:%1)\n\n" : "![formula](formula:%1)").arg(m_formulas.size());
        m_formulas.emplace_back(pictureOf(set, display ? (set.ascent - set.descent) / 2 : fontMetrics().xHeight() / 2.0,
                                          devicePixelRatioF()),
                                display);
    }
    return markdown;
}

void LessonText::compose()
{
    m_formulas.clear();
    QString markdown = "## " + QString::fromStdString(m_page.title) + "\n\n" + withFormulas(m_page.text);
    if (!m_page.question.empty())
        markdown += "\n\n> **" + tr("Try it.") + "** " + withFormulas(m_page.question);
    document()->clear();
    document()->setDefaultFont(font());
    document()->setMarkdown(markdown, QTextDocument::MarkdownNoHTML);
    document()->setDocumentMargin(textMargin);

    QList<std::pair<int, QTextImageFormat>> pictures;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        format.setTopMargin(0);
        format.setBottomMargin(0.55 * fontMetrics().height());
        // Fixed, so that a formula in a line does not push the next line away.
        format.setLineHeight(1.3 * fontMetrics().height(), format.headingLevel() > 0 ? QTextBlockFormat::MinimumHeight
                                                                                     : QTextBlockFormat::FixedHeight);
        if (format.hasProperty(QTextFormat::BlockQuoteLevel)) {
            format.setLeftMargin(0);
            format.setRightMargin(0);
            format.setBackground(Theme::instance().colours().notice);
        }
        for (auto piece = block.begin(); !piece.atEnd(); ++piece) {
            if (QTextImageFormat picture = piece.fragment().charFormat().toImageFormat(); picture.isValid()) {
                picture.setVerticalAlignment(QTextCharFormat::AlignMiddle);
                pictures.emplace_back(piece.fragment().position(), picture);
                if (m_formulas.value(QUrl(picture.name()).path().toInt()).second) {
                    format.setAlignment(Qt::AlignHCenter);
                    format.setLineHeight(0, QTextBlockFormat::SingleHeight);
                }
            }
        }
        QTextCursor(block).setBlockFormat(format);
    }
    for (const auto& [position, format] : pictures) {
        QTextCursor cursor(document());
        cursor.setPosition(position);
        cursor.setPosition(position + 1, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
    moveCursor(QTextCursor::Start);
}

void LessonText::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        compose();
}

void LessonText::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    if (std::abs(event->size().width() - event->oldSize().width()) > 12) // more than a scroll bar coming or going
        compose();
}

} // namespace priorscope::ui
