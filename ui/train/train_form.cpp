#include "ui/train/train_form.h"

#include "engine/data/named_datasets.h"
#include "engine/pictures/training_pictures.h"
#include "engine/priors/prior_info.h"
#include "engine/train/settings.h"
#include "engine/train/trainer.h"
#include "ui/train/data_picker.h"
#include "ui/train/option_rows.h"
#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

namespace priorscope::ui {
namespace {

constexpr std::array sweptMu{0.0, 0.01, 0.1, 1.0};

std::vector<std::string> mainOptions()
{
    return {"objective", "mu", "blocks", "scales", "steps", "safeguards"};
}

std::vector<std::string> otherOptions()
{
    std::vector<std::string> names;
    const Json all = optionsToJson(TrainOptions());
    for (const auto& entry : all.items()) {
        if (!std::ranges::contains(mainOptions(), entry.key()))
            names.push_back(entry.key());
    }
    return names;
}

/// Those that a starting prior fixes.
void eraseInherited(Json& settings)
{
    for (const char* name : {"network", "filter-size", "blocks", "scales", "features"})
        settings.erase(name);
    const Json structure = optionsToJson(StructureOptions());
    for (const auto& entry : structure.items())
        settings.erase(entry.key());
}

} // namespace

TrainForm::TrainForm(QWidget* parent)
    : QWidget(parent), m_preset(comboBox("preset")), m_summary(plainLabel({}, "note")), m_data(new DataPicker),
      m_parent(comboBox("parent", {tr("Random weights"), tr("From a file…")})),
      m_device(comboBox("device", {tr("GPU, if any"), tr("CPU")})), m_main(new OptionRows(mainOptions())),
      m_more(new OptionRows(otherOptions())), m_estimate(plainLabel({}, "note")), m_start(new QPushButton(tr("Train"))),
      m_sweep(new QPushButton(tr("Sweep μ")))
{
    for (const Preset& preset : presets())
        m_preset->addItem(QString::fromStdString(preset.title));
    m_preset->setPlaceholderText(tr("Your own settings"));
    m_parent->setToolTip(helpText(optionInfo<TrainOptions>("from")));
    m_preset->setAccessibleName(tr("Preset"));
    m_preset->setToolTip(tr("Fills the form with settings that are known to work"));
    m_device->setToolTip(tr("The hardware that trains"));
    m_start->setToolTip(tr("Queues a job, which runs in the background"));
    m_estimate->setObjectName("estimate");
    m_start->setObjectName("startTraining");
    m_start->setProperty("role", "primary");
    m_sweep->setObjectName("sweepMu");
    m_sweep->setToolTip(tr("Queues four jobs, with μ = 0, 0.01, 0.1 and 1"));
    buildLayout();
    // The settings depend on the data, so there are none to show until that has been opened.
    m_main->hide();
    m_more->setEnabled(false);

    connect(m_preset, &QComboBox::activated, this, &TrainForm::applyPreset);
    connect(m_parent, &QComboBox::activated, this, &TrainForm::chooseParent);
    connect(m_device, &QComboBox::activated, this, &TrainForm::review);
    connect(m_data, &DataPicker::changed, this, &TrainForm::review);
    connect(m_data, &DataPicker::failed, this, &TrainForm::failed);
    for (const OptionRows* rows : {m_main, m_more})
        connect(rows, &OptionRows::edited, this, &TrainForm::edit);
    connect(m_start, &QPushButton::clicked, this, [this] { emit requested(plan()); });
    connect(m_sweep, &QPushButton::clicked, this, &TrainForm::sweep);
    connect(&m_reviewer, &Worker::failed, this, [this](const QString& message) {
        m_estimate->setText(message);
        m_start->setEnabled(false);
        m_sweep->setEnabled(false);
    });

    const auto offline = std::ranges::find_if(
        presets(), [](const Preset& preset) { return findNamedDataset(preset.data)->isAvailable(); });
    applyPreset(static_cast<int>(offline - presets().begin()));
}

void TrainForm::buildLayout()
{
    const int width = trainLabelWidth(*this);
    m_summary->setWordWrap(true);
    m_estimate->setWordWrap(true);
    auto* basics = new QWidget;
    QVBoxLayout* column = startSection(basics, tr("Train a prior"));
    for (QWidget* row : std::initializer_list<QWidget*>{m_preset, m_summary, m_data,
                                                        labelled(tr("Start from"), m_parent, width), m_main})
        column->addWidget(row);

    auto* more = new QWidget;
    auto* reveal = new QCheckBox(tr("Show every setting"));
    reveal->setToolTip(tr("Everything that a recipe can hold"));
    auto* moreColumn = new QVBoxLayout(more);
    moreColumn->setContentsMargins(14, 10, 14, 11);
    moreColumn->addWidget(reveal);
    for (QWidget* row : std::initializer_list<QWidget*>{
             labelled(tr("Run on"), m_device, fontMetrics().horizontalAdvance("Persistent chains")), m_more}) {
        moreColumn->addWidget(row);
        row->hide();
        connect(reveal, &QCheckBox::toggled, row, &QWidget::setVisible);
    }

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_start, 3);
    buttons->addWidget(m_sweep, 2);
    auto* footer = new QVBoxLayout;
    footer->addWidget(m_estimate);
    footer->addSpacing(8);
    footer->addLayout(buttons);
    buttons->setSpacing(8);
    auto* outer = new QHBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->addWidget(sidebar({basics, more}, footer, fontMetrics().height() * 19));
}

JobPlan TrainForm::plan() const
{
    return {m_data->chosen(), m_settings, m_device->currentIndex() == 0 ? "auto" : "cpu"};
}

void TrainForm::choosePreset(const std::string& name)
{
    if (const auto found = std::ranges::find(presets(), name, &Preset::name); found != presets().end()) {
        m_preset->setCurrentIndex(static_cast<int>(found - presets().begin()));
        applyPreset(m_preset->currentIndex());
    }
}

void TrainForm::chooseData(const std::string& source)
{
    m_data->choose(source);
    review();
}

void TrainForm::showEvent(QShowEvent* /*event*/)
{
    // Not before, so that a person who only restores never pays for it.
    if (!std::exchange(m_shown, true)) {
        refreshPriors();
        review();
    }
}

void TrainForm::refreshPriors()
{
    m_lister.submit([this](const std::stop_token& /*stop*/) {
        return [this, priors = listPriors(std::nullopt)] {
            for (const PriorInfo& prior : priors) {
                const QString name = QString::fromStdString(prior.name);
                if (hasWeights(prior.family) && m_parent->findData(name) < 0)
                    m_parent->insertItem(m_parent->count() - 1, name, name);
            }
        };
    });
}

void TrainForm::applyPreset(int index)
{
    const Preset& preset = presets().at(static_cast<std::size_t>(index));
    m_settings = preset.settings;
    m_preset->setCurrentIndex(index);
    m_summary->setText(QString::fromStdString(preset.summary));
    m_summary->show();
    if (!m_data->chosenIsOwn())
        m_data->choose(preset.data);
    review();
}

void TrainForm::edit(const std::string& name, const Json& value)
{
    if (name == "objective") {
        for (const char* particular : {"mu", "margin-only", "persistent", "averaged"})
            m_settings.erase(particular);
    }
    if (name == "from") {
        eraseInherited(m_settings);
    }
    m_settings[name] = value;
    m_preset->setCurrentIndex(-1);
    m_summary->hide();
    review();
}

void TrainForm::chooseParent(int index)
{
    if (index < m_parent->count() - 1) {
        edit("from", toPath(m_parent->itemData(index).toString()).string());
        return;
    }
    review();
    askForFile(this, tr("Start from a prior"), tr("Priors (*.safetensors)"),
               [this](const Path& file) { edit("from", file.string()); });
}

void TrainForm::review()
{
    const Path parent = m_settings.value("from", "");
    if (!parent.empty() && m_parent->findData(toText(parent)) < 0)
        m_parent->insertItem(m_parent->count() - 1, toText(parent.filename()), toText(parent));
    m_parent->setCurrentIndex(std::max(m_parent->findData(toText(parent)), 0));
    if (!m_shown)
        return;

    m_estimate->setText(tr("Estimating the time…"));
    m_reviewer.submit([this, plan = plan()](const std::stop_token& stop) -> Worker::Delivery {
        // The form can show a dataset's settings before it has been downloaded.
        const NamedDataset* named = findNamedDataset(plan.data);
        const bool absent = named != nullptr && !named->isAvailable();
        const Dataset pictures = absent ? Dataset{plan.data, {named->shape}, {}} : opened(plan, stop);
        const TrainOptions options = resolveSettings(plan.settings, pictures);
        m_reviewer.deliver(stop, [this, recipe = recipeOf(options)] { display(recipe); });
        if (absent)
            throw Error("Get the dataset first, or choose other data.");

        const ComputeOptions compute{{}, plan.device};
        const QString text = tr("About %1 on %2, from %L3 pictures.")
                                 .arg(durationText(options.steps * estimateSecondsPerUpdate(options, compute, stop)),
                                      QString::fromStdString(hardwareText(compute)))
                                 .arg(pictures.shapes.size());
        return [this, text] { m_estimate->setText(text); };
    });
}

const Dataset& TrainForm::opened(const JobPlan& plan, const std::stop_token& stop)
{
    // The objective decides whether a folder gives pictures or pairs.
    const PictureReader reader = everyPictureFormat(plan.settings);
    if (const std::string source = fmt::format("{} {}", static_cast<bool>(reader.findPairs), plan.data);
        m_openedSource != source) {
        m_opened = openDataset(plan.data, reader, {}, stop);
        m_openedSource = source;
    }
    return m_opened;
}

void TrainForm::display(const Json& recipe)
{
    const bool hasMu = recipe["objective"] == nameOf(ObjectiveKind::LossAugmented);
    Json shown = recipe;
    if (!hasMu) {
        for (const char* particular : {"mu", "margin-only", "loss"})
            shown.erase(particular);
    }
    if (!recipe.value("from", "").empty()) {
        eraseInherited(shown);
    }
    m_main->display(shown);
    m_more->display(shown);
    m_main->show();
    m_more->setEnabled(true);
    m_start->setEnabled(true);
    m_sweep->setEnabled(hasMu);
}

void TrainForm::sweep()
{
    JobPlan swept = plan();
    for (const double mu : sweptMu) {
        swept.settings["mu"] = mu;
        emit requested(swept);
    }
}

} // namespace priorscope::ui
