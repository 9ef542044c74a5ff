#include "ui/restore/batch_dialog.h"

#include "engine/base/stopwatch.h"
#include "engine/restore/diagnosis.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

namespace priorscope::ui {
namespace {

constexpr int progressSteps = 1000;

QString describe(const FileSettings& settings)
{
    const Observation& kind = settings.request.observation;
    QStringList parts{BatchDialog::tr("Task %1, with the prior %2.")
                          .arg(nameOf(kind.task).c_str(), settings.request.options.prior.name.c_str())};
    if (!kind.sigma && !kind.peak && canEstimateNoise(kind.task))
        parts << BatchDialog::tr("Each picture's noise is estimated.");
    if (needsKernel(kind))
        parts << BatchDialog::tr("So is its blur.");
    if (settings.dustSensitivity)
        parts << BatchDialog::tr("Each has its own dust found.");
    if (!kind.mask.empty())
        parts << BatchDialog::tr("Each gets this picture's mask.");
    return parts.join(' ');
}

} // namespace

BatchDialog::BatchDialog(FileSettings settings, const Path& folder, QWidget* parent)
    : QDialog(parent), m_settings(std::move(settings)), m_input(new QLineEdit(toText(folder))),
      m_output(new QLineEdit(folder.empty() ? QString() : toText(folder / "restored"))),
      m_replace(new QCheckBox(tr("Replace files that are there already"))), m_progress(new QProgressBar),
      m_status(plainLabel({}, "note")), m_log(new QPlainTextEdit), m_start(button("startBatch", tr("Start"), {}))
{
    setWindowTitle(tr("Restore a folder"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_input->setObjectName("batchInput");
    m_output->setObjectName("batchOutput");
    m_status->setObjectName("batchStatus");
    m_status->setWordWrap(true);
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_log->setReadOnly(true);
    m_log->setAccessibleName(tr("What became of each file"));
    m_start->setProperty("role", "primary");
    m_start->setDefault(true);
    QPushButton* close = button("closeBatch", tr("Close"), tr("Stops the batch. Finished pictures stay"));
    QLabel* summary = plainLabel(describe(m_settings));
    summary->setWordWrap(true);

    QVBoxLayout* column = stackRows(this, {summary, folderRow(tr("From"), m_input), folderRow(tr("Into"), m_output),
                                           m_replace, m_log, m_progress, m_status, rowOf({close, m_start})});
    column->setContentsMargins(16, 14, 16, 14);
    resize(620, 440);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_start, &QPushButton::clicked, this, [this] {
        if (m_running)
            end(tr("Stopped. Start again to carry on."));
        else
            start();
    });
    connect(&m_worker, &Worker::failed, this, &BatchDialog::end);
}

QWidget* BatchDialog::folderRow(const QString& label, QLineEdit* field)
{
    QPushButton* browse = button({}, tr("Choose…"), {});
    connect(browse, &QPushButton::clicked, this, [this, field] {
        askForFolder(this, tr("Choose a folder"), [this, field](const Path& folder) {
            field->setText(toText(folder));
            if (field == m_input)
                m_output->setText(toText(folder / "restored"));
        });
    });
    field->setAccessibleName(label);
    return labelled(label, rowOf({field, browse}));
}

void BatchDialog::start()
{
    if (m_input->text().isEmpty() || m_output->text().isEmpty()) {
        m_status->setText(tr("Choose both folders first."));
        return;
    }
    m_running = true;
    m_start->setText(tr("Stop"));
    m_log->clear();
    m_worker.submit([this, input = toPath(m_input->text()), output = toPath(m_output->text()),
                     replace = m_replace->isChecked()](const std::stop_token& stop) {
        run(input, output, replace, stop);
        return [] {};
    });
}

void BatchDialog::run(const Path& input, const Path& output, bool replace, const std::stop_token& stop)
{
    std::vector<BatchItem> items = planBatch(input, output);
    const std::size_t passedOver =
        std::erase_if(items, [&](const BatchItem& item) { return !replace && exists(item.output); });
    const auto log = [&](const BatchItem& item, const std::string& what) {
        m_worker.deliver(stop, [this, line = toText(item.input.filename()) + ": " + QString::fromStdString(what)] {
            m_log->appendPlainText(line);
        });
    };
    const Stopwatch stopwatch;
    int restored = 0;
    const BatchObserver observer{
        [&](double done, const BatchItem& item) {
            const double share = done / static_cast<double>(items.size());
            const QString left =
                share > 0 ? tr(", about %1 left").arg(durationText(stopwatch.seconds() * (1 - share) / share))
                          : QString();
            m_worker.deliver(stop, [this, share, text = tr("Restoring %1%2").arg(toText(item.input.filename()), left)] {
                m_progress->setValue(qRound(share * progressSteps));
                m_status->setText(text);
            });
        },
        [&](const BatchItem& item, const RestoredFile& result) {
            ++restored;
            log(item, fmt::format("restored, from {}. {}", noiseText(result.summary.settings.observation),
                                  lossOnSaving(item.output, result.pages.front())));
        },
        [&](const BatchItem& item, const std::string& cause) { log(item, "FAILED. " + cause); }};
    restoreBatch(items, m_settings, observer, stop);
    QString outcome = tr("Restored %1 of %2 pictures.").arg(restored).arg(items.size());
    if (passedOver > 0)
        outcome += tr(" %1 more were there already.").arg(passedOver);
    m_worker.deliver(stop, [this, outcome] {
        m_progress->setValue(progressSteps);
        end(outcome);
    });
}

void BatchDialog::end(const QString& outcome)
{
    m_worker.cancel();
    m_running = false;
    m_start->setText(tr("Start"));
    m_status->setText(outcome);
    emit ended();
}

} // namespace priorscope::ui
