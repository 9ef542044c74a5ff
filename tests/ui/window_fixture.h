#pragma once

#include "engine/restore/test_scene.h"
#include "tests/support/await.h"
#include "tests/support/files.h"
#include "ui/main_window.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/restore_workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSettings>
#include <QSignalSpy>

namespace priorscope::ui {

/// A window, a clean picture in a folder, and what a person does with them in Restore.
struct WindowFixture {
    using State = RestoreController::State;

    void prepareFolder()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_folder.path()));
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        writePicture(m_folder / "clean.png", {makeTestScene({3, 64, 80})});
        m_clean = readPicture(m_folder / "clean.png").pixels;
    }

    void openWindow()
    {
        QSettings().clear();
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1366, 700);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
    }

    template <class T> [[nodiscard]] T* find(const QString& name = {}) const { return workspace().findChild<T*>(name); }
    [[nodiscard]] RestoreWorkspace& workspace() const { return m_window->workspace(); }
    [[nodiscard]] State state() const { return workspace().controller().state(); }
    [[nodiscard]] Image shown() const { return workspace().viewer().shown().image.values(); }
    [[nodiscard]] QString message() const { return workspace().findChild<Banner*>()->message(); }

    [[nodiscard]] Frame newest() const
    {
        const auto problem = workspace().controller().problem();
        const Frame none{{-1}, {}, {}, {}};
        return problem ? problem->timeline.newest().value_or(none) : none;
    }

    [[nodiscard]] bool showsFinishedResult() const
    {
        return state() == State::Finished && shown().isSame(newest().picture);
    }

    void choose(const QString& name, int index) const
    {
        auto* box = find<QComboBox>(name);
        box->setCurrentIndex(index);
        emit box->activated(index);
    }

    void click(const QString& segments, int index) const
    {
        QTest::mouseClick(find<Segments>(segments)->button(index), Qt::LeftButton);
    }

    void openFile(const Path& file) const
    {
        QSignalSpy opened(&workspace().pictures(), &PicturePanel::opened);
        m_window->start(toText(file));
        QVERIFY(opened.wait(patience));
    }

    /// Opens the clean picture and has it damaged, paused at its first iteration.
    void startPaused(Task task) const
    {
        openFile(m_folder / "clean.png");
        workspace().controller().stop();
        click("mode", 0);
        choose("task", static_cast<int>(task));
        AWAIT(workspace().controller().problem() && workspace().controller().problem()->damage.simulate
              && workspace().controller().problem()->observation.task == task && newest().record.index == 0);
        QCOMPARE(state(), State::Paused);
    }

    void stepTo(int iteration) const
    {
        for (int index = newest().record.index + 1; index <= iteration; ++index) {
            find<QAction>("step")->trigger();
            AWAIT(newest().record.index == index);
        }
    }

    void press(const QString& name) const { QTest::mouseClick(find<QAbstractButton>(name), Qt::LeftButton); }

    static void drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton)
    {
        QTest::mousePress(widget, button, {}, from);
        QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, button, {});
        QCoreApplication::sendEvent(widget, &move);
        QTest::mouseRelease(widget, button, {}, to);
    }

    /// Between two pixels of the picture.
    void paint(QPointF from, QPointF to) const
    {
        Viewer& viewer = workspace().viewer();
        const auto onScreen = [&](QPointF pixel) {
            return (QRectF(viewer.rect()).center() + viewer.view().toPane(pixel)).toPoint();
        };
        drag(&viewer, onScreen(from), onScreen(to));
    }

    [[nodiscard]] Observation solved() const
    {
        return showsFinishedResult() ? newest().settings.observation : Observation();
    }

    [[nodiscard]] bool filledIn(int x, int y) const
    {
        const Image mask = solved().mask;
        return !mask.empty() && mask.at(0, y, x) == 1;
    }

    void saveAs(const Path& file) const
    {
        workspace().browseToSave();
        answer(file);
    }

    void answer(const Path& file) const
    {
        QDialog* dialog = m_window->findChildren<QFileDialog*>().back();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toText(file));
        dialog->accept();
    }

    test::TemporaryFolder m_folder;
    Image m_clean;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace priorscope::ui
