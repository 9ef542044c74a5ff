#include "engine/restore/psnr.h"
#include "tests/ui/window_fixture.h"
#include "ui/analyse/analyse_workspace.h"
#include "ui/fields/fields_workspace.h"
#include "ui/restore/solver_panel.h"

#include <QMenu>
#include <QSlider>
#include <QSpinBox>

namespace priorscope::ui {

// NOLINTBEGIN(misc-use-internal-linkage, misc-multiple-inheritance): moc needs the class's name, and QObject first
/// Keeping work: saving, exporting, undo, workspaces and recovery.
class KeepingTest : public QObject, WindowFixture {
    Q_OBJECT

private slots:
    void initTestCase() { prepareFolder(); }
    void init() { openWindow(); }
    void cleanup() { m_window.reset(); }

    void savesWhatIsShown()
    {
        startPaused(Task::Denoise);
        stepTo(2);
        QSignalSpy saved(&workspace(), &RestoreWorkspace::saved);
        for (const Layer layer : allLayers) {
            if (!isOffered(layer, true))
                continue;
            click("layer", static_cast<int>(layer));
            AWAIT(workspace().viewer().shown().title == layerTitle(layer));
            const Path file = m_folder / toPath(layerTitle(layer) + ".npy");
            saveAs(file);
            QVERIFY(saved.wait(patience));
            QVERIFY(std::ranges::equal(readPicture(file).pixels.values(), shown().values()));
        }
        saveAs(m_folder / "map.xyz");
        AWAIT(message().contains("which format"));
    }

    void undoesAndRedoesSettings()
    {
        openFile(m_folder / "clean.png");
        find<SolverPanel>()->setLambda(2);
        find<SolverPanel>()->setLambda(3); // one drag
        choose("task", static_cast<int>(Task::Upscale));
        AWAIT(solved().task == Task::Upscale);
        QAction* undo = workspace().history().undoAction();
        undo->trigger();
        AWAIT(showsFinishedResult() && solved().task == Task::Denoise && newest().settings.lambda == 3);
        undo->trigger();
        AWAIT(showsFinishedResult() && newest().settings.lambda == 1);
        QVERIFY(!undo->isEnabled());
        workspace().history().redoAction()->trigger();
        AWAIT(showsFinishedResult() && newest().settings.lambda == 3);
    }

    void reopensAWorkspaceWithTheSameResult()
    {
        const test::TemporaryFolder photos;
        std::filesystem::copy_file(m_folder / "clean.png", photos / "a.png");
        openFile(photos / "a.png");
        AWAIT(showsFinishedResult());
        choose("task", static_cast<int>(Task::Inpaint));
        paint({10, 10}, {60, 50});
        AWAIT(filledIn(35, 30));
        find<SolverPanel>()->setLambda(0.01); // goes on from the last run
        AWAIT(showsFinishedResult() && newest().settings.lambda == 0.01);
        m_window->analysis().chooseView("Modes");

        QSignalSpy saved(&m_window->files(), &WorkspaceFiles::saved);
        m_window->start();
        QTest::mouseClick(m_window->findChild<QAbstractButton*>("keep"), Qt::LeftButton);
        m_window->findChildren<QFileDialog*>().back()->reject();
        m_window->files().save();
        answer(photos / "work.priorscope");
        QVERIFY(saved.wait(patience));
        AWAIT(showsFinishedResult());
        const Image result = shown();

        std::filesystem::rename(photos / "work.priorscope", m_folder / "moved.priorscope");
        std::filesystem::remove(photos / "a.png");
        init();
        m_window->start(toText(m_folder / "moved.priorscope"));
        AWAIT(showsFinishedResult());
        QCOMPARE(psnr(shown(), result), 100);
        QCOMPARE(m_window->analysis().findChild<Segments*>("view")->current(), 1);
        QVERIFY(!workspace().hasUnsavedWork());
        emit m_window->files().recentMenu()->aboutToShow();
        QVERIFY(m_window->files().recentMenu()->actions().front()->text().endsWith("moved.priorscope"));
    }

    void opensAWorkspaceOfVersion1()
    {
        m_window->start(PRIORSCOPE_SOURCE_DIR "/tests/data/version-1.priorscope");
        AWAIT(filledIn(1, 0));
        QCOMPARE(m_window->analysis().findChild<QSpinBox*>("seed")->value(), 3);
        QCOMPARE(m_window->fields().findChild<Segments*>("kind")->current(), 1);
    }

    void recoversWorkAfterACrash()
    {
        const Path recovery = userDataFolder() / "recovery";
        std::filesystem::remove_all(recovery);
        openFile(m_folder / "clean.png");
        find<SolverPanel>()->setLambda(3);
        const auto copies = [&] { return QDir(toText(recovery)).entryInfoList({"*.priorscope"}); };
        AWAIT(copies().size() == 1);
        // What a crash leaves: the file, and no living owner.
        QFile::copy(copies().front().filePath(), toText(recovery / "crashed.priorscope"));
        init();
        m_window->files().offerRecovery();
        m_window->findChild<QAbstractButton*>("Recover")->click();
        AWAIT(showsFinishedResult() && newest().settings.lambda == 3);
        QVERIFY(workspace().hasUnsavedWork());
        m_window.reset();
        QVERIFY(copies().isEmpty());
    }

    void turnsThePagesOfAStackAndSavesThemAll()
    {
        const Picture page{degrade({withChannels(m_clean, 1)}, {}).image};
        stagePages(m_folder / "pages.tif", {page, page, {degrade({m_clean}, {}).image}}).commit();
        openFile(m_folder / "pages.tif");
        find<SolverPanel>()->setLambda(1.1);
        find<QSlider>("page")->setValue(2);
        AWAIT(showsFinishedResult() && shown().channels() == 3);
        QCOMPARE(newest().settings.lambda, 1.1);
        QSignalSpy saved(&workspace(), &RestoreWorkspace::saved);
        saveAs(m_folder / "all.tif");
        QVERIFY(saved.wait(patience));
        const std::vector<Picture> pages = readPages(m_folder / "all.tif");
        QCOMPARE(pages.size(), 3);
        QVERIFY(psnr(pages[1].pixels, withChannels(m_clean, 1)) > 28);
        QVERIFY(psnr(pages[2].pixels, shown()) > 55);
    }

    void exportsARunAndAFigure()
    {
        startPaused(Task::Denoise);
        stepTo(3);
        AWAIT(shown().isSame(newest().picture));
        QSignalSpy saved(&workspace(), &RestoreWorkspace::saved);
        for (const char* name : {"run.gif", "run.mp4", "figure.png", "figure.pdf"}) {
            name[0] == 'r' ? workspace().exportRun() : workspace().exportFigure();
            answer(m_folder / name);
            QVERIFY(saved.wait(patience));
        }
        QCOMPARE(readPages(m_folder / "run.gif").size(), 4);
        QCOMPARE(readFile(m_folder / "run.mp4").substr(4, 4), "ftyp");
        QVERIFY(readPicture(m_folder / "figure.png").pixels.width() > 2500);
        QVERIFY(readFile(m_folder / "figure.pdf").starts_with("%PDF"));
    }
};
// NOLINTEND(misc-use-internal-linkage, misc-multiple-inheritance)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::KeepingTest)
#include "tst_keeping.moc"
