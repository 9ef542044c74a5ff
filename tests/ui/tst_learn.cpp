#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "tests/support/await.h"
#include "tests/support/files.h"
#include "ui/learn/learn_workspace.h"
#include "ui/learn/scene_view.h"
#include "ui/learn/typesetter.h"
#include "ui/main_window.h"
#include "ui/restore/restore_workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTest>

namespace priorscope::ui {

// NOLINTBEGIN(readability-convert-member-functions-to-static,misc-use-internal-linkage): Qt Test calls slots
class LearnTest : public QObject {
    Q_OBJECT

    [[nodiscard]] LearnWorkspace& learn() const { return m_window->learning(); }
    template <class T> [[nodiscard]] T* find(const QString& name = {}) const { return learn().findChild<T*>(name); }
    [[nodiscard]] bool finished() const { return learn().controller().state() == RunControl::State::Finished; }
    [[nodiscard]] double figure(const char* name) const
    {
        return learn().controller().scenes().back()->figures.at(name);
    }

    void open(const std::string& title) const
    {
        m_window->goTo(Page::Learn);
        find<QComboBox>("pace")->setCurrentIndex(2);
        for (int number = 0; const Lesson& lesson : learn().lessons()) {
            for (const LessonPage& page : lesson.pages) {
                if (++number; page.title.starts_with(title))
                    learn().showPage(number - 1);
            }
        }
    }

    test::TemporaryFolder m_folder;
    std::unique_ptr<MainWindow> m_window;

private slots:
    void initTestCase()
    {
        qputenv("XDG_DATA_HOME", m_folder.path().c_str());
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_folder.path()));
    }

    void init()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1366, 700);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup() { m_window.reset(); }

    void everyPageMoves()
    {
        m_window->goTo(Page::Learn);
        QCOMPARE(learn().lessons().size(), 9);
        for (int page = 0; page < 17; ++page) {
            learn().showPage(page);
            QCOMPARE(learn().pageNumber(), page);
            AWAIT(learn().controller().scenes().size() >= 2 && find<SceneView>()->scene());
            QVERIFY(find<Banner>()->message().isEmpty());
            QVERIFY(m_window->minimumSizeHint().width() <= 1366 && m_window->minimumSizeHint().height() <= 700);
        }
    }

    void takesDrawnPoints()
    {
        open("The support vector");
        AWAIT(finished() && find<SceneView>()->scene());
        auto* view = find<SceneView>();
        QTest::mouseClick(view, Qt::LeftButton, {}, view->rect().center() - QPoint(60, 0));
        QTest::mouseClick(view, Qt::RightButton, {}, view->rect().center() + QPoint(60, 0));
        AWAIT(finished());
        QCOMPARE(figure("support-vectors"), 2);
    }

    void carriesOnInTheWorkspace()
    {
        open("From Tikhonov");
        auto* prior = find<QComboBox>("lesson-prior");
        emit prior->activated(0);
        AWAIT(finished());
        const double decibels = figure("psnr");
        find<QAbstractButton>("carryOn")->click();
        RestoreController& restore = m_window->workspace().controller();
        AWAIT(m_window->page() == Page::Restore && restore.state() == RunControl::State::Finished);
        QCOMPARE(restore.problem()->timeline.newest().value_or(Frame()).record.psnr, decibels);
    }

    void presentsWithAClicker()
    {
        open("Why the inverse");
        const int usual = find<SceneView>()->fontMetrics().height();
        QTest::keyClick(m_window.get(), Qt::Key_F5);
        AWAIT(m_window->isFullScreen());
        QVERIFY(find<SceneView>()->fontMetrics().height() > usual);
        for (const Qt::Key key : {Qt::Key_PageDown, Qt::Key_Right, Qt::Key_PageDown, Qt::Key_PageUp})
            QTest::keyClick(m_window.get(), key);
        QCOMPARE(learn().pageNumber(), 2);
        QTest::keyClick(m_window.get(), Qt::Key_B);
        QVERIFY(!learn().isVisible());
        QTest::keyClick(m_window.get(), Qt::Key_Escape);
        QVERIFY(!m_window->isFullScreen() && learn().isVisible());
    }

    void addsARunToALessonAndNamesABrokenOne()
    {
        writePicture(m_folder / "a.png", {makeTestScene({1, 40, 40})});
        m_window->start(toText(m_folder / "a.png"));
        AWAIT(m_window->workspace().controller().state() == RunControl::State::Finished);
        for (int page = 0; page < 2; ++page) {
            m_window->findChild<QAction*>("addToLesson")->trigger();
            m_window->findChild<QDialog*>()->findChild<QPlainTextEdit*>()->setPlainText(
                "Say \"so\": $x^2$\n# and more");
            m_window->findChild<QAbstractButton*>("addPage")->click();
            AWAIT(m_window->findChild<QDialog*>() == nullptr || !m_window->findChild<QDialog*>()->isVisible());
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
        writeFileAtomically(ownLessonsFolder() / "broken.yaml", "version: 1\ntitle: [\n");

        m_window->goTo(Page::Learn);
        QVERIFY(find<Banner>()->message().contains("broken.yaml, line 3"));
        QCOMPARE(learn().lessons().back().pages.size(), 2);
        open("A recorded run");
        AWAIT(finished());
        QCOMPARE(figure("frames"), 2);
        find<QAbstractButton>("carryOn")->click();
        AWAIT(m_window->page() == Page::Restore);
    }

    void setsAFractionAboutTheAxis()
    {
        const TypesetFormula letter = typeset(parseFormula("x"), 100, true);
        const TypesetFormula fraction = typeset(parseFormula("\\frac{x}{x}"), 100, true);
        QVERIFY(fraction.ascent > 2 * letter.ascent && fraction.descent > letter.ascent);
        QVERIFY(typeset(parseFormula("x - x"), 100, true).width > typeset(parseFormula("-x x"), 100, true).width + 40);
    }
};
// NOLINTEND(readability-convert-member-functions-to-static,misc-use-internal-linkage)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::LearnTest)
#include "tst_learn.moc"
