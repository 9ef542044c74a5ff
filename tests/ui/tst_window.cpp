#include "engine/restore/psnr.h"
#include "tests/ui/window_fixture.h"
#include "ui/restore/batch_dialog.h"
#include "ui/restore/blur_controls.h"
#include "ui/restore/mask_tools.h"
#include "ui/restore/solver_panel.h"
#include "ui/restore/sweep_dialog.h"
#include "ui/widgets/number_slider.h"

#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSlider>
#include <malloc.h>

namespace priorscope::ui {

// NOLINTBEGIN(misc-use-internal-linkage, misc-multiple-inheritance): moc needs the class's name, and QObject first
/// Restoring in the window.
class WindowTest : public QObject, WindowFixture {
    Q_OBJECT

private slots:
    void initTestCase() { prepareFolder(); }
    void init() { openWindow(); }
    void cleanup() { m_window.reset(); }

    void opensOnASampleAndRestoresIt()
    {
        m_window->start();
        choose("pace", 2);
        AWAIT(showsFinishedResult());
        QCOMPARE(newest().settings.solver, Solver::ProximalGradient);
        QVERIFY(newest().record.index > 3);
        QVERIFY(newest().record.psnr > 30);
        QVERIFY(m_window->minimumSizeHint().width() <= 1366 && m_window->minimumSizeHint().height() <= 700);
    }

    void upscalesAndDemosaics()
    {
        startPaused(Task::Denoise);
        find<QAction>("run")->trigger();
        choose("factor", 1);
        for (const auto& [task, shape] :
             {std::pair{Task::Upscale, Shape{3, 63, 78}}, {Task::Demosaic, m_clean.shape()}}) {
            choose("task", static_cast<int>(task));
            AWAIT(showsFinishedResult() && workspace().controller().problem()->observation.task == task);
            const Problem& problem = *workspace().controller().problem();
            QCOMPARE(shown().shape(), shape);
            QVERIFY(psnr(shown(), problem.original) > psnr(problem.damaged, problem.original) + 2);
        }
    }

    void beatsTotalVariationOnEveryDegradation()
    {
        startPaused(Task::Denoise);
        find<QAction>("run")->trigger();
        for (const Task task : {Task::Impulse, Task::Inpaint, Task::Deblur, Task::Denoise}) {
            choose("prior", 0);
            choose("task", static_cast<int>(task));
            AWAIT(showsFinishedResult());
            const double learned = psnr(shown(), m_clean);

            RestoreRequest classical{workspace().controller().problem()->observation, {{"tv"}}};
            const double automatic = Restorer().restore(classical).settings.lambda;
            for (const double factor : {0.5, 0.7, 1.0, 1.4}) {
                classical.options.lambda = factor * automatic;
                QVERIFY2(learned > psnr(Restorer().restore(classical).picture, m_clean) + 0.5, nameOf(task).c_str());
            }
        }
    }

    void lambdaActsMidRunFromTheCurrentIterate()
    {
        startPaused(Task::Denoise);
        choose("pace", 0);
        find<QAction>("run")->trigger();
        AWAIT(newest().record.index >= 1);
        QCOMPARE(state(), State::Running);
        const auto problem = workspace().controller().problem();
        const Iteration before = newest().record;

        auto* slider = find<QWidget>("lambda")->findChild<QSlider*>();
        slider->setValue(slider->maximum() / 4);
        AWAIT(newest().settings.lambda == 0.25 && newest().record.index > before.index);
        QCOMPARE(workspace().controller().problem(), problem);
        QCOMPARE(problem->timeline.changes(), std::vector{before.index});
        // The same iterate, weighed anew.
        const Iteration after = problem->timeline.records().at(before.index);
        QCOMPARE(after.priorEnergy, before.priorEnergy);
        QCOMPARE(after.dataEnergy, before.dataEnergy * 0.25);
    }

    void pausesStepsScrubsAndStops()
    {
        startPaused(Task::Inpaint);
        stepTo(3);
        QTest::qWait(200);
        QCOMPARE(newest().record.index, 3);

        const Image first = workspace().controller().problem()->timeline.frameNear(1).value_or(Frame()).picture;
        find<QSlider>("timeline")->setValue(1);
        AWAIT(shown().isSame(first));

        choose("pace", 0);
        find<QAction>("run")->trigger();
        find<QAction>("stop")->trigger();
        QCOMPARE(state(), State::Stopped);
        choose("pace", 2);
        QTest::qWait(200);
        QVERIFY(newest().record.index <= 4);
        AWAIT(shown().isSame(newest().picture));
    }

    void keepsWhatItHadWhenGivenBrokenFiles()
    {
        openFile(m_folder / "clean.png");
        AWAIT(showsFinishedResult());
        const Image result = shown();
        writeFileAtomically(m_folder / "cut.png", readFile(m_folder / "clean.png").substr(0, 900));
        writePicture(m_folder / "large.png", {makeTestScene({1, 70, 90})});

        m_window->start(toText(m_folder / "cut.png"));
        AWAIT(message().contains("cut short"));
        find<MaskTools>()->openMask(m_folder / "large.png");
        AWAIT(message().contains("The mask is 90 x 70"));
        find<BlurControls>()->openKernel(m_folder / "large.png");
        AWAIT(message().contains("choose a smaller kernel"));
        find<SolverPanel>()->openPrior(resourceFolder() / "priors/natural-grey.safetensors");
        AWAIT(message().contains("is for grey pictures"));

        QVERIFY(shown().isSame(result));
        QCOMPARE(state(), State::Finished);
        QCOMPARE(m_window->windowTitle(), "clean.png");
    }

    void asksForAMaskAndThenInpaints()
    {
        const Observation damaged = degrade({m_clean, Task::Inpaint}, {});
        writePicture(m_folder / "holes.png", {damaged.image});
        writePicture(m_folder / "mask.png", {damaged.mask});
        openFile(m_folder / "holes.png");
        choose("task", static_cast<int>(Task::Inpaint));
        QCOMPARE(state(), State::NeedsInput);
        QVERIFY(message().contains("Paint over"));

        find<MaskTools>()->openMask(m_folder / "mask.png");
        AWAIT(showsFinishedResult());
        QVERIFY(psnr(shown(), m_clean) > 33);
        QVERIFY(message().isEmpty());
    }

    void paintsErasesAndUndoesAMask()
    {
        openFile(m_folder / "clean.png");
        AWAIT(showsFinishedResult());
        choose("task", static_cast<int>(Task::Inpaint));
        paint({10, 10}, {25, 12});
        AWAIT(filledIn(18, 11));
        QVERIFY(shown().at(0, 11, 18) != m_clean.at(0, 11, 18));
        QCOMPARE(shown().at(0, 50, 60), m_clean.at(0, 50, 60));
        paint({60, 45}, {60, 55});
        AWAIT(filledIn(60, 50));

        click("maskTool", 2);
        paint({5, 10}, {30, 12});
        AWAIT(filledIn(60, 50) && !filledIn(18, 11));
        press("undoMask");
        AWAIT(filledIn(18, 11));
        press("undoMask");
        AWAIT(filledIn(18, 11) && !filledIn(60, 50));
        press("undoMask");
        AWAIT(state() == State::NeedsInput);
        press("redoMask");
        AWAIT(filledIn(18, 11));
    }

    void drawsAndEditsAKernel()
    {
        const Image line = makeKernel(BlurShape::Motion, 13);
        writePicture(m_folder / "moved.png", {degrade({m_clean, Task::Deblur, 1, {}, line}, {}).image});
        openFile(m_folder / "moved.png");
        choose("task", static_cast<int>(Task::Deblur));
        choose("blur", static_cast<int>(KernelOrigin::Drawn));
        QCOMPARE(state(), State::NeedsInput);

        auto* pad = find<QWidget>("kernelPad");
        const QPoint middle(pad->width() / 2, pad->height() / 2);
        const QPoint reach(qRound(6.0 * pad->width() / defaultBeadSize), 0);
        drag(pad, middle - reach, middle + reach);
        AWAIT(!solved().kernel.empty());
        const Image drawn = solved().kernel;
        QVERIFY(psnr(shown(), m_clean) > psnr(workspace().controller().problem()->damaged, m_clean) + 3);

        drag(pad, middle, middle + reach.transposed());
        AWAIT(solved().kernel.height() > drawn.height() + 4);
        press("undoKernel");
        AWAIT(std::ranges::equal(solved().kernel.values(), drawn.values()));
        drag(pad, middle, middle + (reach * 2), Qt::RightButton);
        AWAIT(!solved().kernel.empty() && solved().kernel.width() < 10);
    }

    void runsABatchThatHoldsABrokenFile()
    {
        const test::TemporaryFolder photos;
        for (const char* name : {"a.png", "c.png"})
            writePicture(photos / name, {degrade({m_clean}, {}).image});
        writeFileAtomically(photos / "<b>.png", "no picture");
        openFile(photos / "a.png");
        press("batch");
        QSignalSpy ended(find<BatchDialog>(), &BatchDialog::ended);
        press("startBatch");
        QVERIFY(ended.wait(patience));
        QCOMPARE(find<QLabel>("batchStatus")->text(), "Restored 2 of 3 pictures.");
        QVERIFY(find<QPlainTextEdit>()->toPlainText().contains("<b>.png: FAILED"));
        QVERIFY(psnr(readPicture(photos / "restored/c.png").pixels, m_clean) > 30);

        press("startBatch");
        QVERIFY(ended.wait(patience));
        QVERIFY(find<QLabel>("batchStatus")->text().contains("2 more were there already"));
    }

    void judgesAResultAndUsesItAsInput()
    {
        writePicture(m_folder / "noisy.png", {degrade({m_clean}, {}).image});
        openFile(m_folder / "noisy.png");
        AWAIT(showsFinishedResult());
        press("sweep");
        const QList<QAbstractButton*> cells = find<SweepDialog>()->findChildren<QAbstractButton*>();
        AWAIT(cells.back()->text().contains("like noise"));
        cells.at(2)->click();
        AWAIT(showsFinishedResult() && newest().settings.lambda == 0.5);
        const Image result = shown();

        click("layer", static_cast<int>(Layer::Removed));
        AWAIT(workspace().viewer().shown().note.contains("like noise"));
        QCOMPARE(shown().at(1, 5, 7), workspace().controller().problem()->damaged.at(1, 5, 7) - result.at(1, 5, 7));
        press("useAsInput");
        AWAIT(std::ranges::equal(workspace().controller().problem()->source.picture.pixels.values(), result.values()));
    }

    void previewsALargePictureAndKeepsWhatAStopLeaves()
    {
        writePicture(m_folder / "huge.ppm", {degrade({makeTestScene({3, 1500, 2400})}, {}).image});
        openFile(m_folder / "huge.ppm");
        const Slide& slide = workspace().viewer().shown();
        AWAIT(slide.patches.size() >= 3);
        workspace().controller().stop();
        QVERIFY(slide.patches.front().area.pixels() < 300 * 300);
        QVERIFY(slide.patches.size() < 12);

        const Patch part = slide.patches.at(1);
        QSignalSpy saved(&workspace(), &RestoreWorkspace::saved);
        saveAs(m_folder / "half.npy");
        QVERIFY(saved.wait(patience));
        const Image half = readPicture(m_folder / "half.npy").pixels;
        const Image& damaged = workspace().controller().problem()->damaged;
        QVERIFY(psnr(crop(half, part.area), crop(damaged, part.area)) < 25);
        QCOMPARE(half.at(0, 1499, 2399), damaged.at(0, 1499, 2399));
    }

    void takesDropsAndPastes()
    {
        QMimeData content;
        content.setUrls({QUrl::fromLocalFile(toText(m_folder / "clean.png"))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &content, Qt::LeftButton, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &content, Qt::LeftButton, {});
        QCoreApplication::sendEvent(m_window.get(), &enter);
        QCoreApplication::sendEvent(m_window.get(), &drop);
        AWAIT(showsFinishedResult());
        const Image result = shown();

        workspace().copyShown();
        AWAIT(!QApplication::clipboard()->image().isNull());
        QTest::keySequence(m_window.get(), QKeySequence::Paste);
        AWAIT(workspace().controller().problem()->source.name == "Pasted picture");
        QVERIFY(psnr(workspace().controller().problem()->source.picture.pixels, result) > 55);
    }

    void readsOutThePixelUnderTheCursor()
    {
        openFile(m_folder / "clean.png");
        AWAIT(showsFinishedResult());
        Viewer& viewer = workspace().viewer();
        const QSignalSpy readouts(&viewer, &Viewer::readoutChanged);
        const QPointF position = QRectF(viewer.rect()).center() + viewer.view().toPane({10.5, 20.5});
        QMouseEvent move(QEvent::MouseMove, position, position, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(&viewer, &move);
        const QString red = QString::number(m_clean.at(0, 20, 10) * 255, 'f', 1);
        QVERIFY(readouts.back().front().toString().simplified().startsWith("x 10, y 20 Degraded: " + red));
    }

    void closesMidRun()
    {
        writePicture(m_folder / "big.png", {makeTestScene({3, 900, 1200})});
        openFile(m_folder / "big.png");
        choose("task", static_cast<int>(Task::Impulse));
        AWAIT(workspace().controller().problem()
              && workspace().controller().problem()->observation.task == Task::Impulse);
        QCOMPARE(state(), State::Running);
        const auto problem = workspace().controller().problem();
        QVERIFY(!m_window->close());
        QTest::mouseClick(m_window->findChild<QAbstractButton*>("discard"), Qt::LeftButton);
        AWAIT(m_window->isHidden());
        m_window.reset();
        QVERIFY(problem->timeline.records().size() < 10);
        QCOMPARE(problem.use_count(), 1); // no job is left that holds it
    }

    static void takesADecimalCommaInAnyLocale()
    {
        for (const QLocale::Language language : {QLocale::German, QLocale::English}) {
            QLocale::setDefault(language);
            for (const char* typed : {"1,25", "1.25"}) {
                NumberSlider slider("λ", {0.1, 1e4, true});
                auto* box = slider.findChild<QDoubleSpinBox*>();
                box->selectAll();
                QTest::keyClicks(box, typed);
                QTest::keyClick(box, Qt::Key_Enter);
                QCOMPARE(slider.value(), 1.25);
            }
        }
        QLocale::setDefault(QLocale::c());
    }

    void keepsItsMemoryLevelOver200Restorations()
    {
        writePicture(m_folder / "noisy.png", {degrade({makeTestScene({3, 48, 64})}, {}).image});
        workspace().usePrior(describePrior("natural-fast"), {});
        choose("pace", find<QComboBox>("pace")->count() - 1);
        const auto inUse = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6; };
        double settled = 0;
        for (int run = 0; run < 200; ++run) {
            const auto before = workspace().controller().problem();
            workspace().markUnsaved(false);
            openFile(m_folder / "noisy.png");
            AWAIT(workspace().controller().problem() != before && showsFinishedResult());
            settled = run == 19 ? inUse() : settled;
        }
        qInfo("Megabytes in use after 20 and 200: %.1f, %.1f", settled, inUse());
        QVERIFY(inUse() < settled + 4); // keeping even one layer of each picture would add 6
    }

    void explainsEveryControl()
    {
        QStringList silent;
        for (const QWidget* control : m_window->findChildren<QWidget*>()) {
            const auto* pressed = qobject_cast<const QAbstractButton*>(control);
            const bool isControl = pressed != nullptr || control->inherits("QComboBox") || control->inherits("QSlider")
                                   || control->inherits("QAbstractSpinBox");
            if (!isControl || control->objectName().startsWith("qt_"))
                continue;
            const QWidget* helped = control;
            while (helped != nullptr && helped->toolTip().isEmpty())
                helped = helped->parentWidget();
            const QString name = control->accessibleName() + (pressed != nullptr ? pressed->text() : "");
            if (helped == nullptr || name.isEmpty())
                silent << QString("%1 %2 %3 (%4)")
                              .arg(control->metaObject()->className(), control->objectName(), name,
                                   helped == nullptr ? "tooltip" : "name");
        }
        QVERIFY2(silent.isEmpty(), qPrintable(silent.join('\n')));
    }

    void closesWhilePaused()
    {
        startPaused(Task::Deblur);
        const auto problem = workspace().controller().problem();
        m_window.reset();
        QCOMPARE(problem.use_count(), 1);
    }
};
// NOLINTEND(misc-use-internal-linkage, misc-multiple-inheritance)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::WindowTest)
#include "tst_window.moc"
