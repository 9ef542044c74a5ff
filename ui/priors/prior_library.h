#pragma once

#include "engine/priors/prior_info.h"
#include "ui/jobs/worker.h"

class QWidget;

namespace priorscope::ui {

/// The priors that a window offers: those with names, and the files that the user has opened. It only grows, so an
/// index stays valid. A TorchScript module gets in only once the user has said that they trust it.
class PriorLibrary : public QObject {
    Q_OBJECT
public:
    explicit PriorLibrary(QObject* parent = nullptr);

    [[nodiscard]] const std::vector<PriorInfo>& priors() const { return m_priors; }
    [[nodiscard]] const PriorInfo& at(int index) const { return m_priors.at(static_cast<std::size_t>(index)); }
    /// -1 if it is not here.
    [[nodiscard]] int indexOf(const std::string& name) const;

    /// Adds it, or replaces the one of its name. Returns its index.
    int add(const PriorInfo& prior);
    /// Adds the named priors that have appeared since.
    void refresh();
    /// Calls `opened` with its index, unless the file is no prior, lacks `channels`, or is not trusted.
    void open(const Path& file, std::optional<int> channels, QWidget* asker, const std::function<void(int)>& opened);

    /// Calls `admitted` with the indices of these names or files, once all are here.
    void admit(std::vector<PriorChoice> wanted, QWidget* asker,
               const std::function<void(const std::vector<int>&)>& admitted);

signals:
    void changed();
    void failed(const QString& message);

private:
    std::vector<PriorInfo> m_priors;
    Worker m_worker{Worker::Policy::Queue};
};

/// For a prior from a library.
PriorChoice choiceOf(const PriorInfo& prior);
QString titleOf(const PriorInfo& prior);
/// Whether the two were trained on the same data.
bool shareData(const PriorInfo& a, const PriorInfo& b);

} // namespace priorscope::ui
