#include "engine/data/named_datasets.h"
#include "engine/train/run_files.h"
#include "tests/support/await.h"
#include "tests/support/files.h"
#include "tests/support/loopback_server.h"
#include "ui/main_window.h"
#include "ui/restore/restore_workspace.h"
#include "ui/restore/solver_panel.h"
#include "ui/train/data_picker.h"
#include "ui/train/job_list.h"
#include "ui/train/sample_grid.h"
#include "ui/train/train_form.h"
#include "ui/train/train_workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QTest>

namespace priorscope::ui {

// NOLINTBEGIN(misc-use-internal-linkage): moc needs the class's name
class TrainTest : public QObject {
    Q_OBJECT

    template <class T> [[nodiscard]] T* find(const QString& name = {}) const
    {
        T* own = m_window->training().findChild<T*>(name); // the workspaces share some names
        return own != nullptr ? own : m_window->findChild<T*>(name);
    }
    [[nodiscard]] JobQueue& queue() const { return m_window->training().queue(); }
    [[nodiscard]] const Job& job(std::size_t index = 0) const { return *queue().jobs().at(index); }
    [[nodiscard]] QString message() const { return m_window->training().findChild<Banner*>()->message(); }
    [[nodiscard]] std::string priorInUse() const { return find<SolverPanel>()->options().prior.name; }
    [[nodiscard]] bool restored() const
    {
        return m_window->workspace().controller().state() == RestoreController::State::Finished;
    }

    void press(const QString& name) const
    {
        AWAIT(find<QPushButton>(name)->isEnabled() && find<QPushButton>(name)->isVisible());
        QTest::mouseClick(find<QPushButton>(name), Qt::LeftButton);
    }

    void openWindow()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1366, 700);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
        m_window->workspace().findChild<QComboBox*>("pace")->setCurrentIndex(2);
        find<Segments>("workspace")->setCurrent(2);
    }

    void describeSmallJob(int steps) const
    {
        m_window->training().form().chooseData("strokes");
        for (const auto& [name, value] :
             {std::pair{"blocks", 1}, {"features", 8}, {"chain-steps", 4}, {"steps", steps}})
            find<QDoubleSpinBox>(QString("train-") + name)->setValue(value);
        AWAIT(find<QLabel>("estimate")->text().startsWith("About"));
    }

    std::unique_ptr<test::TemporaryFolder> m_home;
    std::unique_ptr<MainWindow> m_window;

private slots:
    void init()
    {
        m_home = std::make_unique<test::TemporaryFolder>();
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_home->path()));
        qputenv("XDG_DATA_HOME", m_home->path().c_str());
        openWindow();
    }

    void cleanup() { m_window.reset(); }

    void sweepsMuAndOffersThePriorsInRestore()
    {
        describeSmallJob(10);
        press("sweepMu");
        QCOMPARE(queue().jobs().size(), 4U);
        QCOMPARE(job(1).state, JobState::Queued);
        AWAIT(job(3).state == JobState::Finished);
        QCOMPARE(job(3).history.size(), 10U);
        QVERIFY(job(3).history.back().sampleEnergy && job(3).history.back().validationPsnr);

        press("usePrior");
        AWAIT(priorInUse() == "my-strokes-mu1" && restored());
        QCOMPARE(m_window->windowTitle(), "Pen strokes");
        auto* mu = find<QWidget>("mu")->findChild<QSlider*>();
        AWAIT(mu->maximum() == 3);
        mu->setValue(1);
        QCOMPARE(priorInUse(), "my-strokes-mu0.01");
        AWAIT(restored());
    }

    void muSwitchesBetweenTheShippedPriors()
    {
        m_window->start();
        AWAIT(m_window->workspace().controller().problem());
        auto* mu = find<QWidget>("mu")->findChild<QSlider*>();
        for (const auto& [stop, prior] : {std::pair{2, "natural-mu1"}, {1, "natural-mu0"}, {0, "natural"}}) {
            mu->setValue(stop);
            QCOMPARE(priorInUse(), prior);
        }
    }

    void lendsItsWeightsMidRun()
    {
        describeSmallJob(1'000'000);
        press("startTraining");
        AWAIT(job().step > 3);
        press("usePrior");
        AWAIT(priorInUse().contains("-step-") && restored());
        QVERIFY(readStoredRun(priorInUse()).view.step > 3);
        QCOMPARE(job().state, JobState::Running);

        find<Segments>("workspace")->setCurrent(2);
        QTest::keyClick(find<SampleGrid>(), Qt::Key_Left);
        press("usePrior");
        AWAIT(priorInUse().ends_with("-step-0.safetensors"));
    }

    void pausesResumesStopsAndRemoves()
    {
        describeSmallJob(1'000'000);
        press("startTraining");
        press("startTraining");
        AWAIT(job().step > 3);
        press("pauseJob");
        AWAIT(!queue().running());
        const int pausedAt = job().step;
        QCOMPARE(readStoredRun(checkpointPath(job().output())).view.step, pausedAt);
        QCOMPARE(job(1).state, JobState::Queued);

        press("pauseJob");
        AWAIT(job().step > pausedAt);
        QCOMPARE(std::ssize(job().history), job().step);
        press("stopJob");
        AWAIT(job(1).step > 0);
        QCOMPARE(job().state, JobState::Stopped);

        const Path folder = job().folder();
        find<JobList>()->setCurrent(queue().jobs().front());
        press("removeJob");
        find<QMessageBox>()->button(QMessageBox::Yes)->click();
        AWAIT(!std::filesystem::exists(folder));
        QCOMPARE(queue().jobs().size(), 1U);
    }

    void closingKeepsACheckpointAndReopeningCarriesOn()
    {
        describeSmallJob(1'000'000);
        press("startTraining");
        AWAIT(job().step > 3);
        QVERIFY(MainWindow().training().queue().jobs().empty()); // a second window must not run it too
        const Path checkpoint = checkpointPath(job().output());
        QVERIFY(m_window->close());
        m_window.reset();
        const int kept = readStoredRun(checkpoint).view.step;
        QVERIFY(kept > 3);

        openWindow();
        AWAIT(job().step > kept && job().snapshots.contains(0));
        QCOMPARE(job().history.at(static_cast<std::size_t>(kept) - 1).seconds,
                 readStoredRun(checkpoint).history.back().seconds);
    }

    // The keys are spelled out, so that a change to the writer cannot hide one to the reader.
    void aJobOfVersion1Opens()
    {
        m_window.reset();
        createFolder(userDataFolder() / "jobs/old");
        createFolder(ownPriorsFolder());
        writeFileAtomically(
            userDataFolder() / "jobs/old/job.json",
            R"({"version": 1, "data": "shapes", "settings": {"steps": 2, "features": 4}, "device": "cpu",
                                "created": 1, "state": "running", "failure": "", "objects": true, "step": 0})");
        createFolder(userDataFolder() / "jobs/broken");
        writeFileAtomically(userDataFolder() / "jobs/broken/job.json", "{");
        openWindow();
        AWAIT(message().contains("jobs/broken cannot be opened"));
        AWAIT(job().state == JobState::Finished);
    }

    void saysWhyAJobCannotRun()
    {
        m_window->training().form().chooseData(m_home->path());
        AWAIT(find<QLabel>("estimate")->text().contains("holds no pictures"));
        QVERIFY(!find<QPushButton>("startTraining")->isEnabled());
        queue().add({"strokes", {{"mu", 1000}, {"chain-steps", 60}, {"features", 4}, {"safeguards", false}}});
        AWAIT(message().contains("diverged"));
        QCOMPARE(job().state, JobState::Failed);
    }

    void scrollingTheFormChangesNoSetting()
    {
        describeSmallJob(10);
        const Json before = m_window->training().form().plan().settings;
        for (const char* name : {"preset", "train-objective", "train-steps"}) {
            QWheelEvent wheel({5, 5}, {5, 5}, {}, {0, -120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(find<QWidget>(name), &wheel);
        }
        QVERIFY(m_window->training().form().plan().settings == before);
    }

    void getsADataset()
    {
        m_window->training().form().chooseData("mnist");
        AWAIT(find<QLabel>("estimate")->text().contains("Get the dataset"));
        QVERIFY(find<QPushButton>("getDataset")->isVisible());
        const test::LoopbackServer server("abc");
        NamedDataset mirrored = *findNamedDataset("mnist");
        mirrored.download.addresses = {server.address()};
        find<DataPicker>()->download(mirrored);
        AWAIT(message().contains("wrong checksum"));

        mirrored.download.sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        find<DataPicker>()->download(mirrored);
        AWAIT(!find<QPushButton>("getDataset")->isVisible());
        QCOMPARE(readFile(mirrored.location()), "abc");
    }
};
// NOLINTEND(misc-use-internal-linkage)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::TrainTest)
#include "tst_train.moc"
