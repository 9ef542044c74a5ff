#include "ui/restore/picture_panel.h"

#include "engine/pictures/samples.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QBuffer>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>
#include <QUrl>

namespace priorscope::ui {
namespace {

QString localFileOf(const QMimeData& content)
{
    return content.hasUrls() ? content.urls().value(0).toLocalFile() : QString();
}

/// Through PNG, so that a pasted picture takes the same path as a file.
Picture fromQImage(const QImage& image)
{
    constexpr int uncompressed = 100;
    QBuffer buffer;
    image.save(&buffer, "PNG", uncompressed);
    return decodePicture({buffer.data().constData(), static_cast<std::size_t>(buffer.size())}, "The pasted picture");
}

} // namespace

PicturePanel::PicturePanel(QWidget* parent)
    : QWidget(parent), m_samples(new QMenu(tr("Sa&mples"), this)), m_name(plainLabel({}, "heading")),
      m_details(plainLabel({}, "note")), m_page(new QSlider(Qt::Horizontal)), m_pageTitle(plainLabel())
{
    for (const Sample& sample : listSamples())
        m_samples->addAction(QString::fromStdString(sample.title), this, [this, sample] { openSample(sample); });
    QPushButton* open = button({}, tr("Open…"), tr("Opens a picture. You can also drop or paste one"));
    QPushButton* samples = button({}, tr("Samples"), tr("Pictures to try things on"));
    m_page->setObjectName("page");
    m_page->setAccessibleName(tr("Page"));
    m_page->setToolTip(tr("The page or channel to look at. Saving the result restores all of them"));
    m_page->setPageStep(1);
    connect(m_page, &QSlider::valueChanged, this, &PicturePanel::turnTo);
    samples->setMenu(m_samples);
    connect(open, &QPushButton::clicked, this, &PicturePanel::browse);
    connect(&m_worker, &Worker::failed, this, [this](const QString& message) {
        showSource();
        emit failed(message);
    });

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(open);
    buttons->addWidget(samples);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 10, 14, 11);
    column->setSpacing(2);
    column->addWidget(m_name);
    column->addWidget(m_details);
    column->addWidget(m_pageTitle);
    column->addWidget(m_page);
    column->addSpacing(6);
    column->addLayout(buttons);
    buttons->setSpacing(8);
    showSource();
}

void PicturePanel::browse()
{
    askForFile(this, tr("Open a picture or a workspace"), pictureFilter().replace("(*.", "(*.priorscope *."),
               [this](const Path& file) { openFile(file); });
}

void PicturePanel::openFile(const Path& file)
{
    if (extensionOf(file) == workspaceExtension)
        emit workspaceChosen(file);
    else
        load([file] { return Input::of(file); });
}

void PicturePanel::openSample(const Sample& sample)
{
    load([sample] { return Input::of(sample); });
}

bool PicturePanel::canOpen(const QMimeData& content)
{
    return !localFileOf(content).isEmpty() || content.hasImage();
}

void PicturePanel::openContent(const QMimeData& content)
{
    if (const QString file = localFileOf(content); !file.isEmpty())
        openFile(toPath(file));
    else if (content.hasImage())
        load([image = content.imageData().value<QImage>()] {
            return Input::of(fromQImage(image), tr("Pasted picture").toStdString());
        });
    else
        emit failed(tr("There is no picture to paste. Copy a picture, or its file, first."));
}

void PicturePanel::load(std::function<Input()> read, bool derived)
{
    const auto proceed = [this, derived, read = std::move(read)] {
        m_details->setText(tr("Opening…"));
        m_worker.submit([=, this](const std::stop_token& /*stop*/) {
            return [this, derived, source = Source(read())] {
                display(source);
                emit opened(source, derived);
            };
        });
    };
    if (derived)
        proceed();
    else
        m_guard(proceed);
}

void PicturePanel::turnTo(int plane)
{
    if (!m_source)
        return;
    m_worker.submit([this, plane, input = m_source->input](const std::stop_token& /*stop*/) mutable {
        input.plane = plane;
        return [this, source = Source(input)] {
            display(source);
            emit turned(source);
        };
    });
}

void PicturePanel::display(const Source& source)
{
    m_source = source;
    showSource();
}

void PicturePanel::showSource()
{
    const int planes = m_source ? m_source->input.stack->size() : 1;
    m_page->setVisible(planes > 1);
    m_pageTitle->setVisible(planes > 1);
    if (!m_source) {
        m_name->setText(tr("No picture"));
        m_details->setText(tr("Open, drop or paste one."));
        return;
    }
    const Input& input = m_source->input;
    const QSignalBlocker quiet(m_page);
    m_page->setMaximum(planes - 1);
    m_page->setValue(input.plane);
    m_pageTitle->setText(
        tr("%1 (%2 of %3)").arg(input.stack->titleOf(input.plane).c_str()).arg(input.plane + 1).arg(planes));

    const Picture& picture = m_source->picture;
    const QString depth = QString::fromStdString(nameOf(picture.depth));
    const QString format = picture.sensor
                               ? tr("camera raw")
                               : depth + ' ' + QString::fromStdString(channelsText(picture.pixels.channels()));
    m_name->setText(m_name->fontMetrics().elidedText(m_source->name, Qt::ElideMiddle, std::max(m_name->width(), 240)));
    m_details->setText(tr("%1 × %2 · %3")
                           .arg(picture.pixels.width())
                           .arg(picture.pixels.height())
                           .arg(m_source->isOwn() ? format : QString::fromStdString(input.credit)));
}

} // namespace priorscope::ui
