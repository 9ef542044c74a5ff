#include "engine/fields/depth_file.h"
#include "engine/fields/field_samples.h"
#include "engine/formats/flo.h"
#include "tests/support/await.h"
#include "tests/support/files.h"
#include "ui/analyse/board.h"
#include "ui/fields/field_panel.h"
#include "ui/fields/fields_workspace.h"
#include "ui/main_window.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/curve_plot.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QSlider>

namespace priorscope::ui {

// NOLINTBEGIN(misc-use-internal-linkage): moc needs the class's name
class FieldsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] FieldsWorkspace& workspace() const { return m_window->fields(); }
    template <class T> [[nodiscard]] T* find(const QString& name = {}) const { return workspace().findChild<T*>(name); }

    static Image part(const Image& whole) { return centralCrop(whole, 120, 160); }

    void answerDialog(QPushButton* opener, const Path& file) const
    {
        QTest::mouseClick(opener, Qt::LeftButton);
        QDialog* dialog = m_window->findChildren<QFileDialog*>().back();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toText(file));
        dialog->accept();
    }

    void open(const QString& slot, const Path& name) const
    {
        answerDialog(workspace().panel().findChild<QPushButton*>(slot), m_folder / name);
    }

    void save(const Path& name) const
    {
        QSignalSpy saved(&workspace(), &FieldsWorkspace::saved);
        answerDialog(find<QPushButton>("saveField"), m_folder / name);
        QVERIFY(saved.wait(patience));
    }

    void visitEveryLayer() const
    {
        const auto* viewer = find<Viewer>();
        AWAIT(viewer->shown().image.size() == QSize(160, 120));
        for (const FieldLayer layer : {FieldLayer::Shape, FieldLayer::Error, FieldLayer::Evidence}) {
            const QImage before = viewer->shown().image.atZoom(1);
            QTest::mouseClick(find<Segments>("fieldLayer")->button(static_cast<int>(layer)), Qt::LeftButton);
            AWAIT(viewer->shown().image.atZoom(1) != before);
        }
        find<Segments>("fieldLayer")->setCurrent(static_cast<int>(FieldLayer::Inside));
        AWAIT(find<Board>()->moment());
        find<QSlider>("fieldSteps")->setValue(2);
        AWAIT(find<Board>()->moment()->step == 2);
        for (const Tile& tile : find<Board>()->moment()->exhibits.front().tiles)
            QVERIFY2(!tile.image.empty(), qPrintable(tile.caption));
    }

    std::unique_ptr<MainWindow> m_window;
    test::TemporaryFolder m_folder;

private slots:
    void initTestCase()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_folder.path()));
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    }

    void init()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1200, 700);
        m_window->show();
        m_window->findChild<Segments*>("workspace")->setCurrent(3);
        AWAIT(workspace().job()); // the sample
    }

    void cleanup() { m_window.reset(); }

    void refinesAndSavesADepthMap()
    {
        const DepthSample sample = depthSample();
        stageDepth(m_folder / "map.png", {part(sample.request.depth), {}, SampleDepth::Bits16}).commit();
        stageDepth(m_folder / "truth.pfm", {part(sample.truth), {}, SampleDepth::Float}).commit();
        writePicture(m_folder / "guide.png", {part(sample.request.guide)});
        open("Map", "map.png");
        open("Guide", "guide.png");
        open("Truth", "truth.pfm");
        AWAIT(workspace().job() && workspace().job()->hasGuide() && !workspace().job()->truth().empty());
        visitEveryLayer();

        save("refined.png"); // the result, whichever step is shown
        const Picture saved = readDepth(m_folder / "refined.png");
        QCOMPARE(saved.depth, SampleDepth::Bits16);
        QVERIFY(depthError(saved.pixels, workspace().job()->refinement().result()) < 0.5);
        QVERIFY(depthError(saved.pixels, part(sample.truth))
                < 0.2 * depthError(part(sample.request.depth), part(sample.truth)));
    }

    void refinesAndSavesAFlow()
    {
        const FlowSample sample = flowSample();
        writePicture(m_folder / "1.png", {part(sample.request.first)});
        writePicture(m_folder / "2.png", {part(sample.request.second)});
        writeFileAtomically(m_folder / "truth.flo", encodeFlo(part(sample.truth)));
        find<Segments>("kind")->setCurrent(1);
        open("Frame 1", "1.png");
        QCOMPARE(find<Banner>()->message(), QString("Open the second frame."));
        open("Frame 2", "2.png");
        open("Truth", "truth.flo");
        AWAIT(workspace().job() && !workspace().job()->truth().empty());
        visitEveryLayer();

        save("flow.flo");
        QVERIFY(endPointError(readFlo(m_folder / "flow.flo"), part(sample.truth))
                < endPointError(workspace().job()->refinement().initial, part(sample.truth)));
    }

    void theProfileFollowsALineThatIsDrawn()
    {
        auto* viewer = find<Viewer>();
        AWAIT(!viewer->shown().image.empty());
        const QByteArray before = find<CurvePlot>("profile")->toCsv();
        QTest::mousePress(viewer, Qt::LeftButton, Qt::ShiftModifier, viewer->rect().center() + QPoint(60, -50));
        QTest::mouseMove(viewer, viewer->rect().center() + QPoint(60, 50));
        QTest::mouseRelease(viewer, Qt::LeftButton, Qt::ShiftModifier, viewer->rect().center() + QPoint(60, 50));
        QCOMPARE(qRound(viewer->line().angle()), 270);
        QVERIFY(find<CurvePlot>("profile")->toCsv() != before);
    }

    void aBadFileIsNamedAndLeavesNothingToSave()
    {
        writePicture(m_folder / "empty.png", {Image({1, 2, 2}, {0, 0, 0, 0})});
        open("Map", "empty.png");
        AWAIT(find<Banner>()->message().contains("no valid reading"));
        QVERIFY(!find<QPushButton>("saveField")->isEnabled());
    }
};
// NOLINTEND(misc-use-internal-linkage)

} // namespace priorscope::ui

QTEST_MAIN(priorscope::ui::FieldsTest)
#include "tst_fields.moc"
