#include "ui/priors/prior_box.h"

#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QComboBox>

namespace priorscope::ui {

PriorBox::PriorBox(PriorLibrary& library, const QString& objectName, QWidget* parent)
    : QWidget(parent), m_library(library), m_box(comboBox(objectName))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(m_box);
    m_box->setMaxVisibleItems(24);
    m_box->setAccessibleName(tr("Prior"));
    fill();

    connect(&library, &PriorLibrary::changed, this, &PriorBox::fill);
    connect(m_box, &QComboBox::activated, this, [this](int index) {
        if (index < std::ssize(m_library.priors())) {
            setIndex(index);
            emit chosen();
            return;
        }
        setIndex(m_index);
        askForFile(this, tr("Open a prior"), tr("Priors (*.safetensors *.pt *.pth *.ts);;All files (*)"),
                   [this](const Path& file) { openFile(file); });
    });
}

void PriorBox::setIndex(int index)
{
    m_index = index;
    m_box->setCurrentIndex(index);
    m_box->setToolTip(m_box->itemData(index, Qt::ToolTipRole).toString());
}

void PriorBox::openFile(const Path& file)
{
    m_library.open(file, m_channels, this, [this](int index) {
        setIndex(index);
        emit chosen();
    });
}

void PriorBox::fill()
{
    m_box->clear();
    for (const PriorInfo& prior : m_library.priors()) {
        m_box->addItem(titleOf(prior));
        // The description comes from the file, so it must not be read as markup.
        m_box->setItemData(m_box->count() - 1, "<qt>" + QString::fromStdString(prior.description).toHtmlEscaped(),
                           Qt::ToolTipRole);
    }
    m_box->addItem(tr("From a file…"));
    setIndex(m_index);
}

} // namespace priorscope::ui
