// Uses the real window at random. MONKEY_ACTIONS and MONKEY_SEED make a longer run, or another.

#include "engine/restore/degrade.h"
#include "engine/restore/test_scene.h"
#include "tests/support/await.h"
#include "tests/support/files.h"
#include "ui/main_window.h"
#include "ui/restore/picture_panel.h"
#include "ui/restore/restore_workspace.h"
#include "ui/widgets/form.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QTest>

#include <random>

namespace priorscope::ui {

// NOLINTBEGIN(misc-use-internal-linkage): moc needs the class's name
class MonkeyTest : public QObject {
    Q_OBJECT

    int below(qsizetype count) { return static_cast<int>(m_random() % static_cast<unsigned>(count)); }

    /// One that a user could reach now, or null.
    template <class Widget> Widget* any()
    {
        QWidget* dialog = QApplication::activeModalWidget();
        QList<Widget*> all = (dialog != nullptr ? dialog : m_window.get())->findChildren<Widget*>();
        // These two would leave the program: for the network, and for a file manager.
        all.removeIf([](const Widget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || widget->objectName() == "getDataset"
                   || widget->objectName() == "lessonsFolder";
        });
        return all.isEmpty() ? nullptr : all[below(all.size())];
    }

    void openWindow()
    {
        m_window.reset();
        std::filesystem::remove_all(userDataFolder() / "jobs"); // or training would pile up
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        m_window->start(anyFile());
    }

    QString anyFile()
    {
        const std::vector<std::string> names = m_folder.names();
        return toText(m_folder / names.at(static_cast<std::size_t>(below(std::ssize(names)))));
    }

    /// Only ever with a file of the test's own folder.
    void answer(QFileDialog& dialog)
    {
        const QString fresh = toText(m_folder / "new") + '.' + dialog.defaultSuffix();
        dialog.setOption(QFileDialog::DontConfirmOverwrite);
        dialog.findChild<QLineEdit*>("fileNameEdit")
            ->setText(dialog.acceptMode() == QFileDialog::AcceptSave ? fresh : anyFile());
        QDialog& plain = dialog;
        if (dialog.fileMode() != QFileDialog::Directory && below(3) > 0)
            plain.accept();
        if (plain.isVisible())
            plain.reject();
    }

    void drag()
    {
        QList<QWidget*> canvases = m_window->findChildren<QWidget*>();
        canvases.removeIf([](const QWidget* widget) {
            return !widget->isVisible()
                   || !QString(widget->metaObject()->className())
                           .contains(QRegularExpression("Viewer|Board|Pad|SceneView|Region|Grid"));
        });
        if (canvases.isEmpty())
            return;
        QWidget* canvas = canvases[below(canvases.size())];
        const auto place = [&] { return QPoint(below(canvas->width()), below(canvas->height())); };
        const QPoint to = place();
        QTest::mousePress(canvas, Qt::LeftButton, {}, place());
        QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(canvas, &move);
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, to);
    }

    void trigger()
    {
        QList<QAction*> actions = m_window->findChildren<QAction*>();
        actions.removeIf([](const QAction* action) {
            return !action->isVisible() || !action->isEnabled() || action->menu() != nullptr
                   || action->text().contains("Quit");
        });
        actions[below(actions.size())]->trigger();
    }

    void useControl(int kind)
    {
        if (auto* box = kind == 0 ? any<QComboBox>() : nullptr; box != nullptr && box->count() > 0) {
            const int index = below(box->count());
            if (box->model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled)) {
                box->setCurrentIndex(index);
                emit box->activated(index);
            }
        } else if (auto* slider = kind == 1 ? any<QSlider>() : nullptr) {
            slider->setValue(slider->minimum() + below(slider->maximum() - slider->minimum() + 1));
        } else if (auto* pressed = any<QAbstractButton>(); pressed != nullptr && !hasMenu(pressed)) {
            pressed->click();
        }
    }

    static bool hasMenu(QAbstractButton* pressed)
    {
        const auto* push = qobject_cast<QPushButton*>(pressed);
        return push != nullptr && push->menu() != nullptr; // it would wait for the mouse; trigger() reaches its items
    }

    void act()
    {
        QWidget* dialog = QApplication::activeModalWidget();
        const int dice = below(100);
        if (auto* files = qobject_cast<QFileDialog*>(dialog))
            answer(*files);
        else if (dialog != nullptr && dice < 30)
            dialog->close();
        else if (dialog != nullptr || dice < 66)
            useControl(dice % 3);
        else if (dice < 78)
            trigger();
        else if (dice < 86)
            drag();
        else if (dice < 92)
            m_window->start(anyFile());
        else if (dice < 96)
            m_window->goTo(static_cast<Page>(below(5)));
        else if (dice < 99)
            m_window->resize(600 + below(1200), 400 + below(700));
        else if (m_window->close() || below(2) == 0)
            openWindow();
    }

    test::TemporaryFolder m_folder;
    test::TemporaryFolder m_home;
    std::mt19937 m_random{static_cast<unsigned>(qEnvironmentVariableIntValue("MONKEY_SEED"))};
    std::unique_ptr<MainWindow> m_window;

private slots:
    void survivesAndStillRestores()
    {
        qputenv("XDG_DATA_HOME", m_home.path().c_str());
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_home.path()));
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QDir::setCurrent(toText(m_home.path()));
        const Image scene = degrade({makeTestScene({3, 56, 72})}, {}).image;
        writePicture(m_folder / "colour.png", {scene, makeTestScene({1, 56, 72})});
        writePicture(m_folder / "dot.png", {makeTestScene({1, 1, 1})});
        writePicture(m_folder / "row.npy", {makeTestScene({5, 1, 40})});
        stagePages(m_folder / "pages.tif",
                   {{withChannels(scene, 1), {}, SampleDepth::Float}, {makeTestScene({3, 9, 7})}})
            .commit();
        writeFileAtomically(m_folder / "broken.jpg", "no picture");

        openWindow();
        const int actions = std::max(qEnvironmentVariableIntValue("MONKEY_ACTIONS"), 300);
        for (int action = 0; action < actions; ++action) {
            act();
            QTest::qWait(below(8) == 0 ? 60 : 2);
        }

        m_window.reset();
        QSettings().clear();
        m_window = std::make_unique<MainWindow>();
        m_window->start(toText(m_folder / "colour.png"));
        AWAIT(m_window->workspace().controller().state() == RunControl::State::Finished);
        m_window.reset();
    }
};
// NOLINTEND(misc-use-internal-linkage)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::MonkeyTest)
#include "tst_monkey.moc"
