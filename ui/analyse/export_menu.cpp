#include "ui/analyse/export_menu.h"

#include "engine/formats/csv.h"
#include "engine/pictures/animation.h"
#include "engine/pictures/picture_file.h"
#include "ui/analyse/board.h"
#include "ui/viewer/figure.h"
#include "ui/widgets/form.h"
#include "ui/widgets/pdf.h"

#include <QPainter>

namespace priorscope::ui {
namespace {

QImage paintImage(const BoardLayout& layout, const QRect& bounds, int magnification)
{
    QImage image(bounds.size() * magnification, QImage::Format_RGB32);
    image.setDevicePixelRatio(magnification);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.translate(-bounds.topLeft());
    layout.paint(painter, Theme::paper());
    return image;
}

/// The name must end in the extension that goes with the bytes.
StagedFile stageBytes(const Path& file, std::string_view extension, const QByteArray& bytes)
{
    if (extensionOf(file) != extension)
        throw Error("This export is a {0} file, so end its name with {0}.", extension);
    return {file, {bytes.constData(), static_cast<std::size_t>(bytes.size())}};
}

StagedFile stageTile(const Path& file, const Tile& tile)
{
    const Image values = tile.raw.empty() ? tile.image.values() : tile.raw;
    if (extensionOf(file) == ".csv")
        return {file, csvTable(values)};
    return stageValues(file, values, tile.image.scale().render(tile.image.values()));
}

} // namespace

ExportMenu::ExportMenu(const Board& board, const AnalysisController& controller, QWidget* parent)
    : QMenu(tr("&Export"), parent), m_board(board), m_controller(controller)
{
    connect(this, &QMenu::aboutToShow, this, &ExportMenu::fill);
    connect(&m_worker, &Worker::failed, this, &ExportMenu::failed);
}

void ExportMenu::setView(const QString& name, const std::vector<CurvePlot*>& plots)
{
    m_name = name.toLower();
    m_plots = plots;
}

void ExportMenu::fill()
{
    clear();
    qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    if (!m_board.moment()) {
        addAction(tr("Nothing is shown yet"))->setEnabled(false);
        return;
    }
    addAction(tr("The view as PNG…"), this, [this] { exportView(false); });
    addAction(tr("The view as PDF…"), this, [this] { exportView(true); });
    addAction(tr("The run as an animation…"), this, &ExportMenu::exportRun);
    addAction(tr("The priors as a figure, with insets…"), this, &ExportMenu::exportFigure);
    addPictures();
    addSeparator();
    for (const CurvePlot* plot : m_plots) {
        addAction(tr("“%1” as PDF…").arg(plot->title()), this, [this, plot] {
            ask("-plot.pdf", tr("PDF (*.pdf)"),
                [bytes = plot->toPdf()](const Path& file) { return stageBytes(file, ".pdf", bytes); });
        });
        addAction(tr("“%1” as CSV…").arg(plot->title()), this, [this, plot] {
            ask("-plot.csv", tr("CSV (*.csv)"),
                [bytes = plot->toCsv()](const Path& file) { return stageBytes(file, ".csv", bytes); });
        });
    }
}

void ExportMenu::addPictures()
{
    const Moment& moment = *m_board.moment();
    QMenu* pictures = addMenu(tr("One picture, or its values"));
    for (qsizetype prior = 0; const Exhibit& exhibit : moment.exhibits) {

        QMenu* menu = moment.exhibits.size() > 1 ? pictures->addMenu(literal(moment.names[prior++])) : pictures;
        for (int number = 1; const Tile& tile : exhibit.tiles) {
            const QString title = tile.caption.isEmpty() ? tr("Picture %1").arg(number) : tile.caption;
            ++number;
            menu->addAction(title + "…", this,
                            [this, tile] {
                                ask("-picture.png", writablePictureFilter() + tr(";;CSV (*.csv)"),
                                    [tile](const Path& file) { return stageTile(file, tile); });
                            })
                ->setEnabled(!tile.image.empty());
        }
    }
}

void ExportMenu::ask(const QString& suffix, const QString& filter, const Writer& write)
{
    askWhereToSave(parentWidget(), tr("Export"), filter, toPath(m_name + suffix), [this, write](const Path& file) {
        m_worker.submit([this, write, file](const std::stop_token& /*stop*/) {
            write(file).commit();
            return [this, file] { emit saved(toText(file)); };
        });
    });
}

void ExportMenu::exportView(bool pdf)
{
    const BoardLayout layout(m_board.moment(), m_board.focus(), m_board.size(), m_board.font());
    const QRect bounds = layout.bounds().toAlignedRect();
    if (!pdf) {
        ask(".png", writablePictureFilter(),
            [=](const Path& file) { return stagePicture(file, {toImage(toBitmap(paintImage(layout, bounds, 2)))}); });
        return;
    }
    ask(".pdf", tr("PDF (*.pdf)"), [=](const Path& file) {
        return stageBytes(file, ".pdf", paintPdf(bounds.size(), [&](QPaintDevice& page) {
                              QPainter painter(&page);
                              painter.setRenderHint(QPainter::LosslessImageRendering);
                              painter.translate(-bounds.topLeft());
                              layout.paint(painter, Theme::paper());
                          }));
    });
}

std::function<std::vector<Bitmap>()> ExportMenu::film(int most) const
{
    std::vector<BoardLayout> layouts;
    QRect bounds;
    for (const auto& moment : m_controller.recording()->spread(most))
        bounds |=
            layouts.emplace_back(moment, m_board.focus(), m_board.size(), m_board.font()).bounds().toAlignedRect();
    return [=] {
        if (layouts.empty())
            throw Error("There is no run yet. Let the analysis take a step first.");
        std::vector<Bitmap> frames(layouts.size());
        std::ranges::transform(layouts, frames.begin(),
                               [&](const BoardLayout& layout) { return toBitmap(paintImage(layout, bounds, 1)); });
        return frames;
    };
}

void ExportMenu::exportRun()
{
    ask(".gif", animationFilter(),
        [paint = film(mostAnimationFrames)](const Path& file) { return stageAnimation(file, paint()); });
}

void ExportMenu::exportFigure()
{
    const Moment& moment = *m_board.moment();
    Figure figure;
    for (qsizetype prior = 0; const Exhibit& exhibit : moment.exhibits) {
        const QString& name = moment.names[prior++];
        const std::size_t index = m_board.focus().value_or(0);
        if (index >= exhibit.tiles.size() || exhibit.tiles[index].image.empty())
            continue;
        const Tile& tile = exhibit.tiles[index];
        figure.panels.push_back({exhibit.readout.isEmpty() ? name : name + " · " + exhibit.readout.section(" · ", 0, 0),
                                 tile.image.atZoom(1)});
        figure.detail = tile.chart && !tile.chart->frame.isEmpty()
                            ? tile.chart->frame
                            : Figure::detailAround({0.5, 0.5}, tile.image.size());
    }
    if (figure.panels.empty())
        emit failed(tr("There is no picture to put in a figure yet."));
    else
        ask("-figure.png", figureFilter(), [figure](const Path& file) { return figure.stage(file); });
}

} // namespace priorscope::ui
