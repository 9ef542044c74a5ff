#include "engine/restore/test_scene.h"
#include "tests/support/await.h"
#include "tests/support/files.h"
#include "tests/support/scripts.h"
#include "ui/analyse/analyse_workspace.h"
#include "ui/analyse/board.h"
#include "ui/analyse/drawing_pad.h"
#include "ui/analyse/export_menu.h"
#include "ui/analyse/prior_picker.h"
#include "ui/main_window.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/restore_workspace.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QImageReader>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QSlider>
#include <QSpinBox>

namespace priorscope::ui {

using State = RunControl::State;

// NOLINTBEGIN(misc-use-internal-linkage): moc needs the class's name
class AnalyseTest : public QObject {
    Q_OBJECT

    enum Page : std::uint8_t { Samples, Modes, Eigenimage, Landscape, Slice, Completion, Uncertainty, Inside };

    template <class T> [[nodiscard]] T* find(const QString& name = {}) const
    {
        return m_window->analysis().findChild<T*>(name);
    }
    [[nodiscard]] AnalysisController& controller() const { return m_window->analysis().controller(); }
    [[nodiscard]] int recorded() const { return controller().recording()->count(); }
    [[nodiscard]] const Exhibit& shown(std::size_t prior = 0) const
    {
        return find<Board>()->moment()->exhibits.at(prior);
    }
    [[nodiscard]] bool showsNewest() const
    {
        return recorded() > 0 && find<Board>()->moment() == controller().recording()->nearStep(recorded());
    }

    void usePriors(const std::vector<std::string>& names) const
    {
        std::vector<int> indices(names.size());
        std::ranges::transform(names, indices.begin(), [&](const std::string& name) {
            return m_window->findChild<PriorLibrary*>()->indexOf(name);
        });
        find<PriorPicker>()->setIndices(indices);
        emit find<PriorPicker>() -> edited();
    }

    void go(Page page) const
    {
        find<Segments>("view")->setCurrent(page);
        m_window->findChild<Segments*>("workspace")->setCurrent(1);
    }

    void choose(const QString& name, int index) const
    {
        find<QComboBox>(name)->setCurrentIndex(index);
        emit find<QComboBox>(name)->activated(index);
    }

    void clickFirstTile(QPointF share) const
    {
        const QRectF tile =
            find<Board>()->arrangement().value().places().front().picture; // NOLINT(bugprone-unchecked-optional-access)
        QTest::mouseClick(find<Board>(), Qt::LeftButton, {},
                          (tile.topLeft() + QPointF(share.x() * tile.width(), share.y() * tile.height())).toPoint());
    }

    /// Through the first item of the export menu that has `words`.
    void exportAs(const QString& words, const Path& file) const
    {
        auto* menu = find<ExportMenu>();
        QSignalSpy saved(menu, &ExportMenu::saved);
        emit menu->aboutToShow();
        const QList<QAction*> actions = menu->findChildren<QAction*>();
        const auto action =
            std::ranges::find_if(actions, [&](const QAction* each) { return each->text().contains(words); });
        QVERIFY2(action != actions.end(), qPrintable(words));
        (*action)->trigger();
        QDialog* dialog = m_window->findChildren<QFileDialog*>().back();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toText(file));
        dialog->accept();
        QVERIFY(saved.wait(patience));
    }

    std::unique_ptr<MainWindow> m_window;
    test::TemporaryFolder m_folder;

private slots:
    void initTestCase()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_folder.path()));
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        writePicture(m_folder / "small.png", {makeTestScene({1, 24, 40})});
    }

    void init()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1200, 700);
        m_window->show();
        m_window->start(toText(m_folder / "small.png"));
        AWAIT(m_window->workspace().controller().state() == State::Finished);
        QSignalSpy opened(&m_window->analysis().pictures(), &PicturePanel::opened);
        m_window->analysis().pictures().openFile(m_folder / "small.png");
        QVERIFY(opened.wait(patience));
        choose("part", 0);
        QCOMPARE(controller().state(), State::Empty); // nothing runs out of sight
    }

    void cleanup() { m_window.reset(); }

    static void startsChangesStopsAndExports_data()
    {
        QTest::addColumn<int>("page");
        for (int page = 0; const char* name : {"samples", "modes", "eigenimage", "landscape", "slice", "completion",
                                               "uncertainty", "inside"})
            QTest::newRow(name) << page++;
    }

    void startsChangesStopsAndExports()
    {
        QFETCH(int, page);
        go(static_cast<Page>(page));
        find<QComboBox>("pace")->setCurrentIndex(0); // slow, so that there is a run left to stop
        usePriors({"fashion-mu1", "tv"});
        AWAIT(showsNewest());
        const auto first = controller().recording();

        find<QSpinBox>("seed")->setValue(1);
        QVERIFY(controller().recording() != first);
        if (page == Inside) {
            AWAIT(showsNewest());
            clickFirstTile({0.5, 0.5});
        }
        AWAIT(recorded() >= (page == Inside ? 2 : 3));
        controller().pause();
        find<QAction>("stop")->trigger();
        QCOMPARE(controller().state(),
                 page == Inside && controller().state() == State::Finished ? State::Finished : State::Stopped);
        AWAIT(showsNewest());
        for (const std::size_t prior : {0U, 1U}) {
            QCOMPARE(shown(prior).failure, QString());
            requireFinite(shown(prior).tiles.at(0).image.values(), "The first tile");
        }

        const test::TemporaryFolder out;
        exportAs("view as PNG", out / "view.png");
        exportAs("view as PDF", out / "view.pdf");
        exportAs("animation", out / "run.gif");
        exportAs("” as PDF", out / "plot.pdf");
        exportAs("” as CSV", out / "plot.csv");
        QVERIFY(readPicture(out / "view.png").pixels.width() > 400);
        QVERIFY(QImageReader(toText(out / "run.gif")).imageCount() >= 2);
        QVERIFY(readFile(out / "view.pdf").starts_with("%PDF") && readFile(out / "plot.pdf").starts_with("%PDF"));
        QCOMPARE(std::ranges::count(readFile(out / "plot.csv"), '\n') > 2, page != Slice); // whose path has not begun

        find<QSlider>("timeline")->setValue(0);
        QCOMPARE(find<Board>()->moment()->step, 0);
    }

    void samplersChangeWhileTheyRun()
    {
        go(Samples);
        usePriors({"fashion-mu0"});
        QTest::mouseClick(find<QPushButton>("compareMu"), Qt::LeftButton);
        choose("chains", 0);
        const auto run = controller().recording();
        QCOMPARE(run->names(), QStringList({"fashion-mu0", "fashion-mu0.01", "fashion-mu0.1", "fashion-mu1"}));
        AWAIT(recorded() > 2);
        find<QWidget>("temperature")->findChild<QDoubleSpinBox*>()->setValue(2);
        find<QCheckBox>("metropolis")->click();
        AWAIT(find<Board>()->moment() && shown(3).readout.contains("T 0.5 ") && shown(3).readout.contains("accepted"));
        QCOMPARE(controller().recording(), run);

        m_window->findChild<Segments*>("workspace")->setCurrent(0);
        QCOMPARE(controller().state(), State::Paused);
    }

    void paintRaisesTheEnergy()
    {
        go(Inside);
        usePriors({"tv"});
        AWAIT(showsNewest() && controller().state() == State::Finished);
        clickFirstTile({0.25, 0.5});
        AWAIT(recorded() == 2 && showsNewest());
        QCOMPARE(shown().tiles.front().image.values().at(0, 12, 8), 1.0F);
        QVERIFY(shown().values.front().mean > 0);
    }

    void aClickMovesThePathOnTheSlice()
    {
        go(Slice);
        usePriors({"tv"});
        AWAIT(controller().state() == State::Finished && showsNewest());
        clickFirstTile({0.9, 0.1});
        AWAIT(controller().state() == State::Finished && showsNewest());
        const Chart& chart = *shown().tiles.front().chart;
        QVERIFY(QLineF(chart.path.front(), {0.9, 0.1}).length() < 0.02);
        QVERIFY(chart.path.size() > 2 && !chart.contours.isEmpty());

        exportAs("Energy R…", m_folder / "map.csv");
        QCOMPARE(std::ranges::count(readFile(m_folder / "map.csv"), '\n'), 25);
    }

    void completesADrawing()
    {
        go(Completion);
        choose("shape", 1);
        QCOMPARE(controller().state(), State::NeedsInput);
        QTest::mousePress(find<DrawingPad>(), Qt::LeftButton, {}, {87, 30});
        QTest::mouseMove(find<DrawingPad>(), {87, 140});
        QTest::mouseRelease(find<DrawingPad>(), Qt::LeftButton, {}, {87, 140});
        AWAIT(recorded() > 2 && showsNewest());
        const Image mean = shown().tiles.at(3).image.values();
        QVERIFY(mean.at(0, 14, 14) > 0.7 && mean.at(0, 14, 4) < 0.1);
    }

    void oneClickLeadsFromRestoreToItsUncertainty()
    {
        QTest::mouseClick(m_window->workspace().findChild<QPushButton*>("uncertainty"), Qt::LeftButton);
        QVERIFY(m_window->analysis().isVisible());
        AWAIT(recorded() > 2 && showsNewest());
        QCOMPARE(controller().recording()->names(), QStringList{"natural"});
        QCOMPARE(shown().tiles.at(2).caption, QString("Deviation"));
        QCOMPARE(shown().tiles.at(2).image.size(), QSize(40, 24));

        // It follows a change in Restore.
        m_window->findChild<Segments*>("workspace")->setCurrent(0);
        m_window->workspace().findChild<QComboBox*>("task")->setCurrentIndex(static_cast<int>(Task::Upscale));
        AWAIT(m_window->workspace().request().value_or(RestoreRequest()).observation.task == Task::Upscale);
        go(Uncertainty);
        AWAIT(showsNewest());
        QCOMPARE(shown().tiles.front().image.size(), QSize(80, 48));
    }

    void comparesPriorsOnRestoresProblem()
    {
        QTest::mouseClick(m_window->workspace().findChild<QPushButton*>("compare"), Qt::LeftButton);
        AWAIT(controller().state() == State::Finished && showsNewest());
        QCOMPARE(controller().recording()->names(),
                 QStringList({"natural", "natural-fast", "foe", "tv (total variation)"}));
        for (std::size_t prior = 0; prior < PriorPicker::mostPriors; ++prior)
            QCOMPARE(shown(prior).tiles.front().caption, QString("Restored"));

        // The detail moves, and nothing is restored again.
        const Image restored = shown(3).tiles.front().image.values();
        clickFirstTile({0.02, 0.02});
        AWAIT(shown(3).tiles.front().chart->frame.topLeft().isNull());
        QVERIFY(shown(3).tiles.front().image.values().isSame(restored));
        QCOMPARE(shown(3).tiles.at(1).image.values().at(0, 1, 2), restored.at(0, 1, 2));
    }

    void insideShowsTheStepsOfAStructuredModel()
    {
        go(Inside);
        usePriors({"structured"});
        AWAIT(controller().state() == State::Finished && showsNewest());
        QCOMPARE(recorded(), 7);
        QCOMPARE(shown().tiles.front().caption, QString("Primal y"));
    }

    void aModuleRunsOnlyOnceItIsTrusted()
    {
        test::saveScript(m_folder / "own.pt", "y.sum()");
        go(Landscape);
        usePriors({"tv", "tv"});
        for (const bool trust : {false, true}) {
            find<PriorBox>()->openFile(m_folder / "own.pt");
            AWAIT(find<QMessageBox>() != nullptr);
            QCOMPARE(controller().recording()->names().front(), QString("tv (total variation)"));
            (trust ? find<QPushButton>("trust") : find<QMessageBox>()->button(QMessageBox::Cancel))->click();
            AWAIT(find<QMessageBox>() == nullptr);
        }
        QCOMPARE(controller().recording()->names().front(), QString("own.pt"));

        // This one cannot take a batch, which fails it alone.
        go(Samples);
        AWAIT(recorded() > 3 && showsNewest());
        QVERIFY(shown(0).failure.contains("an energy for each picture"));
        QCOMPARE(shown(1).failure, QString());
    }
};
// NOLINTEND(misc-use-internal-linkage)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::AnalyseTest)
#include "tst_analyse.moc"
