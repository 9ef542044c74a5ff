#include "ui/analyse/prior_picker.h"

#include "ui/theme.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace priorscope::ui {

PriorPicker::PriorPicker(PriorLibrary& library, QWidget* parent)
    : QWidget(parent), m_library(library), m_add(button({}, tr("Add a prior"), tr("Shows another prior beside these"))),
      m_compare(new QPushButton(tr("Compare μ")))
{
    QVBoxLayout* column = startSection(this, tr("Priors"));
    column->setSpacing(5);
    for (std::size_t slot = 0; slot < mostPriors; ++slot) {
        auto* remove = new QToolButton;
        const Row& row = m_rows.emplace_back(new QWidget, new QFrame,
                                             new PriorBox(library, QString("prior%1").arg(slot + 1)), remove);
        row.dot->setFixedSize(10, 10);
        remove->setToolTip(tr("Remove this prior"));
        remove->setAccessibleName(remove->toolTip());
        auto* line = new QHBoxLayout(row.widget);
        line->setContentsMargins(0, 0, 0, 0);
        line->addWidget(row.dot);
        line->addWidget(row.box, 1);
        line->addWidget(remove);
        column->addWidget(row.widget);
        connect(row.box, &PriorBox::chosen, this, [this] { change(indices()); });
        connect(remove, &QToolButton::clicked, this, [this, slot] {
            std::vector<int> kept = indices();
            kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(slot));
            change(kept);
        });
    }
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_add);
    buttons->addWidget(m_compare);
    column->addLayout(buttons);
    m_compare->setObjectName("compareMu");
    m_compare->setToolTip(tr("Shows the priors of the first one's data that were trained with different μ"));

    connect(m_compare, &QPushButton::clicked, this, [this] { change(siblings()); });
    connect(m_add, &QPushButton::clicked, this, [this] {
        std::vector<int> more = indices();
        int next = more.back();
        for (std::size_t tried = 0; tried < mostPriors && std::ranges::contains(more, next); ++tried)
            next = (next + 1) % static_cast<int>(m_library.priors().size());
        more.push_back(next);
        change(more);
    });
    connect(&Theme::instance(), &Theme::changed, this, &PriorPicker::refresh);
    connect(&library, &PriorLibrary::changed, this, &PriorPicker::refresh);
    refresh();
}

std::vector<int> PriorPicker::indices() const
{
    std::vector<int> chosen(m_count);
    for (std::size_t slot = 0; slot < m_count; ++slot)
        chosen[slot] = m_rows[slot].box->index();
    return chosen;
}

std::vector<PriorInfo> PriorPicker::priors() const
{
    std::vector<PriorInfo> chosen;
    for (const int index : indices())
        chosen.push_back(m_library.at(index));
    return chosen;
}

void PriorPicker::setIndices(const std::vector<int>& indices)
{
    m_count = std::min(indices.size(), mostPriors);
    for (std::size_t slot = 0; slot < m_count; ++slot)
        m_rows[slot].box->setIndex(indices[slot]);
    refresh();
}

std::vector<int> PriorPicker::siblings() const
{
    std::vector<int> found;
    for (int index = 0; index < std::ssize(m_library.priors()); ++index) {
        if (m_library.at(index).mu && shareData(m_library.at(index), m_rows.front().box->prior()))
            found.push_back(index);
    }
    std::ranges::sort(found, {}, [&](int index) { return std::pair{m_library.at(index).mu, index}; });
    return found;
}

void PriorPicker::change(const std::vector<int>& indices)
{
    setIndices(indices);
    emit edited();
}

void PriorPicker::refresh()
{
    const Theme& theme = Theme::instance();
    for (std::size_t slot = 0; slot < mostPriors; ++slot) {
        const Row& row = m_rows[slot];
        row.widget->setVisible(slot < m_count);
        row.dot->setStyleSheet("border-radius: 5px; background: " + theme.colours().curves.at(slot).name());
        row.remove->setEnabled(m_count > 1);
        row.remove->setProperty("icon", theme.icon("close", theme.colours().muted));
    }
    m_add->setEnabled(m_count < mostPriors);
    m_compare->setEnabled(siblings().size() > 1);
}

} // namespace priorscope::ui
