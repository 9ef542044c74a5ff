#include "ui/priors/prior_library.h"

#include "ui/widgets/form.h"

#include <QMessageBox>
#include <QPushButton>

namespace priorscope::ui {
namespace {

void askForTrust(QWidget* asker, const QString& file, const std::function<void()>& trusted)
{
    auto* box = new QMessageBox(QMessageBox::Warning, PriorLibrary::tr("Run this module?"),
                                PriorLibrary::tr("%1 is a TorchScript module. That is code, which can do anything that "
                                                 "you can.\n\nRun it only if you trust where it came from.")
                                    .arg(file),
                                QMessageBox::Cancel, asker);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* trust = box->addButton(PriorLibrary::tr("Trust and run"), QMessageBox::AcceptRole);
    trust->setObjectName("trust");
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(trust, &QPushButton::clicked, asker, trusted);
    box->open();
}

} // namespace

PriorLibrary::PriorLibrary(QObject* parent) : QObject(parent), m_priors(listPriors())
{
    connect(&m_worker, &Worker::failed, this, &PriorLibrary::failed);
}

int PriorLibrary::indexOf(const std::string& name) const
{
    const auto known = std::ranges::find(m_priors, name, &PriorInfo::name);
    return known == m_priors.end() ? -1 : static_cast<int>(known - m_priors.begin());
}

int PriorLibrary::add(const PriorInfo& prior)
{
    if (const int index = indexOf(prior.name); index >= 0)
        m_priors[static_cast<std::size_t>(index)] = prior;
    else
        m_priors.push_back(prior);
    emit changed();
    return indexOf(prior.name);
}

void PriorLibrary::refresh()
{
    m_worker.submit([this](const std::stop_token& /*stop*/) {
        return [this, priors = listPriors()] {
            for (const PriorInfo& prior : priors)
                add(prior);
        };
    });
}

void PriorLibrary::open(const Path& file, std::optional<int> channels, QWidget* asker,
                        const std::function<void(int)>& opened)
{
    m_worker.submit([=, this](const std::stop_token& /*stop*/) {
        const PriorInfo prior = describePrior(std::filesystem::absolute(file).string());
        if (channels)
            requireFitting(prior, *channels);
        return [=, this] {
            const auto admit = [=, this] { opened(add(prior)); };
            if (prior.family == PriorFamily::Script)
                askForTrust(asker, toText(file.filename()), admit);
            else
                admit();
        };
    });
}

// NOLINTNEXTLINE(misc-no-recursion): once for each file, through the event loop
void PriorLibrary::admit(std::vector<PriorChoice> wanted, QWidget* asker,
                         const std::function<void(const std::vector<int>&)>& admitted)
{
    std::vector<int> indices;
    for (const PriorChoice& prior : wanted) {
        if (indices.emplace_back(indexOf(prior.name)) >= 0)
            continue;
        open(prior.name, {}, asker, [=, this, missing = indices.size() - 1](int index) mutable {
            wanted[missing] = choiceOf(at(index));
            admit(wanted, asker, admitted);
        });
        return;
    }
    admitted(indices);
}

PriorChoice choiceOf(const PriorInfo& prior)
{
    return {prior.name, prior.family == PriorFamily::Script};
}

QString titleOf(const PriorInfo& prior)
{
    return prior.family == PriorFamily::TotalVariation ? PriorLibrary::tr("tv (total variation)")
                                                       : toText(Path(prior.name).filename()).remove(".safetensors");
}

bool shareData(const PriorInfo& a, const PriorInfo& b)
{
    return !a.dataset.empty()
           && QString::fromStdString(a.dataset).compare(QString::fromStdString(b.dataset), Qt::CaseInsensitive) == 0;
}

} // namespace priorscope::ui
