#include "ui/restore/restore_exports.h"

#include "engine/pictures/animation.h"
#include "engine/restore/psnr.h"
#include "ui/restore/layers.h"
#include "ui/viewer/figure.h"
#include "ui/widgets/form.h"

#include <QApplication>
#include <QClipboard>

namespace priorscope::ui {
namespace {

/// Beside the original, under another name.
Path suggestedFile(const Source& source, const QString& suffix)
{
    const Path& home = source.input.home;
    return (home.empty() ? toPath(source.name.toLower()).filename() : Path(home).replace_extension()) += toPath(suffix);
}

QString losslessExtension(const Source& source)
{
    return source.input.stack->size() == 1 && lossOnSaving("any.png", source.picture).empty() ? ".png" : ".tif";
}

QString withScore(const QString& label, const Image& picture, const Problem& problem)
{
    return problem.original.empty()
               ? label
               : QObject::tr("%1 · %2 dB").arg(label).arg(psnr(picture, problem.original), 0, 'f', 2);
}

} // namespace

std::vector<Bitmap> filmOf(const Problem& problem, int most)
{
    const std::optional<Frame> newest = problem.timeline.newest();
    if (!newest)
        throw Error("There is no run yet. Let the restoration take a step first.");
    // A large picture is followed in one part.
    const Area area = problem.timeline.frameNear(0).value_or(*newest).area;
    const auto render = [&](const Image& picture) { return toQImage(problem.source.scale.render(picture)); };
    const Figure::Panel before{layerTitle(Layer::Degraded), render(crop(problem.damaged, area))};

    std::vector<Bitmap> film;
    const int last = newest->record.index;
    for (int step = 0, count = std::min(last + 1, most); step < count; ++step) {
        const Frame frame = problem.timeline.frameNear(step * last / std::max(count - 1, 1)).value_or(*newest);
        QString label = QObject::tr("Iteration %1").arg(frame.record.index);
        if (frame.record.psnr)
            label += QObject::tr(" · %1 dB").arg(*frame.record.psnr, 0, 'f', 2);
        film.push_back(
            toBitmap(Figure{{before, {label, render(crop(frame.picture, area.within(frame.area)))}}}.draw()));
    }
    return film;
}

RestoreExports::RestoreExports(QWidget* parent) : QObject(parent), m_parent(parent)
{
    connect(&m_saving, &Worker::failed, this, &RestoreExports::failed);
    connect(&m_stack, &Worker::failed, this, &RestoreExports::stopStack);
    connect(&m_stack, &Worker::failed, this, &RestoreExports::failed);
}

void RestoreExports::save(const Shown& shown)
{
    const Source& source = shown.problem->source;
    const bool isResult = shown.slide.title == layerTitle(Layer::Current);
    const QString suffix = '-' + (isResult ? "restored" : shown.slide.title.toLower()) + losslessExtension(source);
    askWhereToSave(m_parent, tr("Save the picture that is shown"), writablePictureFilter(),
                   suggestedFile(source, suffix), [=, this](const Path& file) {
                       const Problem& problem = *shown.problem;
                       const Input& input = problem.source.input;
                       if (isResult && input.stack->size() > 1 && !problem.damage.simulate) {
                           saveStack(file, shown.setup);
                           return;
                       }
                       saveWith(file, isResult, [=] {
                           const Image values = shown.slide.values();
                           if (const ColourScale& scale = shown.slide.scale(); scale != shown.problem->source.scale) {
                               stageValues(file, values, scale.render(values)).commit();
                               return std::string();
                           }
                           const Picture picture = shown.problem->pictureOf(values, isResult);
                           if (input.stack->size() == 1) {
                               writePicture(file, picture);
                               return lossOnSaving(file, picture);
                           }
                           // The stack's description would not fit one of its planes.
                           writePicture(file, {values, picture.alpha, picture.depth});
                           return fmt::format("It has only this plane: {}.", input.stack->titleOf(input.plane));
                       });
                   });
}

void RestoreExports::saveWith(const Path& file, bool isResult, const std::function<std::string()>& write)
{
    m_saving.submit([=, this](const std::stop_token& /*stop*/) {
        return [=, this, loss = write()] { report(file, isResult, loss); };
    });
}

void RestoreExports::saveStack(const Path& file, const RestoreSetup& setup)
{
    m_restoresStack = true;
    emit stackStarted();
    m_stack.submit([=, this](const std::stop_token& stop) {
        requirePictureDestination(file, setup.input.stack->pages());
        const auto show = [&, shown = std::make_shared<int>(-1)](double done) {
            if (const int hundredths = qRound(100 * done); std::exchange(*shown, hundredths) != hundredths)
                m_stack.deliver(stop, [=, this] {
                    emit stackProgressed(
                        tr("Restoring all %1 planes: %2 %").arg(setup.input.stack->size()).arg(hundredths));
                });
        };
        const std::vector<Picture> pages = setup.run({}, show, stop).pages;
        stagePages(file, pages).commit();
        return [=, this, loss = lossOnSaving(file, pages.front())] {
            m_restoresStack = false;
            report(file, true, loss);
        };
    });
}

void RestoreExports::stopStack()
{
    m_stack.cancel();
    m_restoresStack = false;
}

void RestoreExports::report(const Path& file, bool isResult, const std::string& loss)
{
    emit noticed(tr("Saved %1. %2").arg(toText(file), QString::fromStdString(loss)).trimmed());
    emit saved(toText(file), isResult);
}

void RestoreExports::copy(const Slide& slide)
{
    m_saving.submit([slide](const std::stop_token& /*stop*/) {
        return [image = toQImage(slide.scale().render(slide.values()))] { QApplication::clipboard()->setImage(image); };
    });
}

void RestoreExports::copyCommand(const RestoreSetup& setup)
{
    m_saving.submit([this, setup](const std::stop_token& /*stop*/) {
        return [this, line = QString::fromStdString(setup.command(userDataFolder() / "commands"))] {
            QApplication::clipboard()->setText(line);
            emit noticed(tr("Copied: %1").arg(line));
        };
    });
}

void RestoreExports::exportRun(const Shown& shown)
{
    askWhereToSave(m_parent, tr("Export the run"), animationFilter(), suggestedFile(shown.problem->source, "-run.gif"),
                   [=, this](const Path& file) {
                       saveWith(file, false, [=] {
                           stageAnimation(file, filmOf(*shown.problem, mostAnimationFrames)).commit();
                           return std::string();
                       });
                   });
}

void RestoreExports::exportFigure(const Shown& shown)
{
    askWhereToSave(
        m_parent, tr("Export a figure"), figureFilter(), suggestedFile(shown.problem->source, "-figure.png"),
        [=, this](const Path& file) {
            saveWith(file, false, [=] {
                const Problem& problem = *shown.problem;
                Figure figure{{}, Figure::detailAround(shown.focus, shown.slide.image.size())};
                const auto addPicture = [&](const QString& label, const Image& picture) {
                    figure.panels.push_back({label, toQImage(problem.source.scale.render(picture))});
                };
                if (!problem.original.empty())
                    addPicture(layerTitle(Layer::Original), problem.original);
                addPicture(withScore(layerTitle(Layer::Degraded), problem.damaged, problem), problem.damaged);
                for (const Slide& slide : {shown.other, shown.slide}) {
                    if (slide.title == layerTitle(Layer::Current))
                        addPicture(
                            withScore(toText(Path(shown.setup.options.prior.name).stem()), slide.values(), problem),
                            slide.values());
                    else if (!slide.image.empty() && slide.scale() != problem.source.scale)
                        figure.panels.push_back({slide.title, toQImage(slide.scale().render(slide.values()))});
                }
                figure.stage(file).commit();
                return std::string();
            });
        });
}

} // namespace priorscope::ui
