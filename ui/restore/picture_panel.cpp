#include "ui/restore/picture_panel.h"

#include "engine/pictures/samples.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QBuffer>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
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
      m_details(plainLabel({}, "note"))
{
    for (const Sample& sample : listSamples())
        m_samples->addAction(QString::fromStdString(sample.title), this, [this, sample] { openSample(sample); });
    auto* open = new QPushButton(tr("Open…"));
    auto* samples = new QPushButton(tr("Samples"));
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
    column->addSpacing(6);
    column->addLayout(buttons);
    buttons->setSpacing(8);
    showSource();
}

void PicturePanel::browse()
{
    askForFile(this, tr("Open a picture"), pictureFilter(), [this](const Path& file) { openFile(file); });
}

void PicturePanel::openFile(const Path& file)
{
    load(
        [file] { return makeSource(readPicture(file), toText(file.filename()), {}, std::filesystem::absolute(file)); });
}

void PicturePanel::openSample(const Sample& sample)
{
    load([sample] {
        Source source =
            makeSource(sample.load(), QString::fromStdString(sample.title), QString::fromStdString(sample.credit));
        source.forCompletion = !sample.datasets.empty();
        return source;
    });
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
            return makeSource(fromQImage(image), tr("Pasted picture"));
        });
    else
        emit failed(tr("There is no picture to paste. Copy a picture, or its file, first."));
}

void PicturePanel::load(std::function<Source()> read)
{
    m_details->setText(tr("Opening…"));
    m_worker.submit([this, read = std::move(read)](const std::stop_token& /*stop*/) {
        return [this, source = read()] {
            m_source = source;
            showSource();
            emit opened(source);
        };
    });
}

void PicturePanel::showSource()
{
    if (!m_source) {
        m_name->setText(tr("No picture"));
        m_details->setText(tr("Open, drop or paste one."));
        return;
    }
    const Picture& picture = m_source->picture;
    const QString depth = QStringList{tr("8-bit"), tr("16-bit"), tr("float")}.at(static_cast<int>(picture.depth));
    const QString format = picture.sensor
                               ? tr("camera raw")
                               : depth + ' ' + QString::fromStdString(channelsText(picture.pixels.channels()));
    m_name->setText(m_name->fontMetrics().elidedText(m_source->name, Qt::ElideMiddle, std::max(m_name->width(), 240)));
    m_details->setText(tr("%1 × %2 · %3")
                           .arg(picture.pixels.width())
                           .arg(picture.pixels.height())
                           .arg(m_source->credit.isEmpty() ? format : m_source->credit));
}

} // namespace priorscope::ui
