#include "ui/train/data_picker.h"

#include "engine/data/download.h"
#include "ui/train/option_rows.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>

namespace priorscope::ui {
namespace {

constexpr int browsingItems = 2;

} // namespace

DataPicker::DataPicker(QWidget* parent) : QWidget(parent), m_box(comboBox("data")), m_get(new QPushButton)
{
    for (const NamedDataset& dataset : namedDatasets()) {
        m_box->addItem(QString::fromStdString(dataset.title), QString::fromStdString(dataset.name));
        m_box->setItemData(m_box->count() - 1, QString::fromStdString(dataset.credit), Qt::ToolTipRole);
    }
    m_box->addItems({tr("A folder of pictures…"), tr("An IDX file…")});
    m_get->setObjectName("getDataset");
    m_get->setAccessibleName(tr("Get the dataset"));
    m_get->setToolTip(tr("Downloads the dataset into your own folder"));
    m_box->setToolTip(tr("The pictures to learn from"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(labelled(tr("Data"), m_box, trainLabelWidth(*this)));
    column->addWidget(m_get);

    connect(m_box, &QComboBox::activated, this, &DataPicker::activate);
    connect(m_get, &QPushButton::clicked, this, [this] {
        if (const NamedDataset* dataset = findNamedDataset(m_chosen); dataset != nullptr && !m_downloading) {
            download(*dataset);
            return;
        }
        m_worker.cancel();
        m_downloading = false;
        showDownloadButton();
    });
    connect(&m_worker, &Worker::failed, this, [this](const QString& message) {
        m_downloading = false;
        showDownloadButton();
        emit failed(message);
    });
}

bool DataPicker::chosenIsOwn() const
{
    return !m_chosen.empty() && findNamedDataset(m_chosen) == nullptr;
}

void DataPicker::choose(const std::string& source)
{
    m_chosen = source;
    const QString key = toText(source);
    if (m_box->findData(key) < 0) {
        const int index = m_box->count() - browsingItems;
        m_box->insertItem(index, toText(Path(source).filename()), key);
    }
    m_box->setCurrentIndex(m_box->findData(key));
    showDownloadButton();
}

void DataPicker::activate(int index)
{
    const auto take = [this](const Path& source) {
        choose(source.string());
        emit changed();
    };
    const int browsing = index - (m_box->count() - browsingItems);
    if (browsing < 0) {
        take(toPath(m_box->itemData(index).toString()));
        return;
    }
    choose(m_chosen);
    if (browsing == 0)
        askForFolder(this, tr("Choose a folder of clean pictures"), take);
    else
        askForFile(this, tr("Choose an IDX file"), tr("IDX files (*idx* *ubyte*);;All files (*)"), take);
}

void DataPicker::download(const NamedDataset& dataset)
{
    m_downloading = true;
    m_get->setText(tr("Connecting… (cancel)"));
    m_worker.submit([this, dataset](const std::stop_token& stop) {
        int shown = 0;
        const auto show = [&](double share) {
            if (const int percent = qRound(100 * share); std::exchange(shown, percent) != percent)
                m_worker.deliver(stop,
                                 [this, percent] { m_get->setText(tr("Downloading, %1 % (cancel)").arg(percent)); });
        };
        fetch(dataset.download, dataset.location(), show, stop);
        return [this] {
            m_downloading = false;
            showDownloadButton();
            emit changed();
        };
    });
}

void DataPicker::showDownloadButton()
{
    const NamedDataset* dataset = findNamedDataset(m_chosen);
    const bool absent = dataset != nullptr && !dataset->isAvailable();
    m_get->setVisible(absent || m_downloading);
    if (absent && !m_downloading) {
        m_get->setText(tr("Get dataset (%1 MB)").arg(qRound(static_cast<double>(dataset->download.bytes) / 1e6)));
        m_get->setToolTip(tr("Downloads it from its publishers: %1").arg(QString::fromStdString(dataset->credit)));
    }
}

} // namespace priorscope::ui
