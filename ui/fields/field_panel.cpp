#include "ui/fields/field_panel.h"

#include "ui/theme.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QToolButton>

namespace priorscope::ui {

FieldPanel::FieldPanel(Use use, QWidget* parent)
    : QWidget(parent), m_settings{.use = use, .options = {defaultModel(use)}},
      m_sample(button({}, tr("Show the sample"), tr("Goes back to the generated scene"))), m_method(comboBox("method")),
      m_sigma(new NumberSlider(tr("Noise level σ"), {0.1, 100, true})),
      m_lambda(new NumberSlider(tr("Data weight λ"), {0.0625, 16, true}))
{
    setObjectName(QString::fromStdString(nameOf(use)));
    const QString flows = tr("Flows (*.flo)");
    if (use == Use::Depth)
        m_slots = {{&FieldSettings::main, tr("Map"), tr("Open…"), pictureFilter()},
                   {&FieldSettings::companion, tr("Guide"), tr("None"), pictureFilter()},
                   {&FieldSettings::truth, tr("Truth"), tr("None"), pictureFilter()}};
    else
        m_slots = {{&FieldSettings::main, tr("Frame 1"), tr("Open…"), pictureFilter()},
                   {&FieldSettings::companion, tr("Frame 2"), tr("Open…"), pictureFilter()},
                   {&FieldSettings::initial, tr("Initial"), tr("OpenCV's DIS"), flows},
                   {&FieldSettings::truth, tr("Truth"), tr("None"), flows}};
    QVBoxLayout* column = startSection(this, tr("Input"));
    for (Slot& slot : m_slots)
        column->addWidget(buildRow(slot));
    column->addWidget(m_sample);
    column->addSpacing(10);
    column->addWidget(plainLabel(tr("Refinement"), "heading"));
    for (QWidget* row : std::initializer_list<QWidget*>{labelled(tr("Prior"), m_method), m_sigma, m_lambda})
        column->addWidget(row);

    std::vector<std::string> methods = baselinesFor(use);
    methods.insert(methods.begin(), defaultModel(use));
    for (const std::string& method : methods)
        m_method->addItem(QString::fromStdString(method), QString::fromStdString(method));
    m_method->addItem(tr("From a file…"));
    m_method->setToolTip(helpText(optionInfo<RefineOptions>("prior")));
    m_sigma->setObjectName("depthSigma");
    m_sigma->setToolTip(helpText(depthSigmaInfo));
    m_sigma->setTypedRange(0, 1e9);
    m_sigma->offerAutomatic(true);
    m_sigma->setValue(std::nullopt);
    m_sigma->setVisible(use == Use::Depth);
    m_lambda->setToolTip(helpText(optionInfo<RefineOptions>("lambda")));
    m_lambda->setValue(1);

    connect(m_sample, &QPushButton::clicked, this, [this] { take(&FieldSettings::main, {}); });
    connect(m_method, &QComboBox::activated, this, &FieldPanel::pickMethod);
    connect(m_sigma, &NumberSlider::edited, this, &FieldPanel::edited);
    connect(m_lambda, &NumberSlider::edited, this, &FieldPanel::edited);
    connect(&Theme::instance(), &Theme::changed, this, &FieldPanel::refresh);
    refresh();
}

QWidget* FieldPanel::buildRow(Slot& slot)
{
    slot.button = new QPushButton;
    slot.button->setObjectName(slot.title);
    slot.button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    slot.button->setToolTip(tr("Opens a file for: %1").arg(slot.title));
    slot.button->setAccessibleName(slot.title);
    slot.clear = new QToolButton;
    slot.clear->setAccessibleName(tr("Remove: %1").arg(slot.title));
    slot.clear->setToolTip(tr("Do without this file"));
    connect(slot.button, &QPushButton::clicked, this, [this, &slot] { browseFor(slot); });
    connect(slot.clear, &QToolButton::clicked, this, [this, &slot] { take(slot.file, {}); });
    auto* field = new QWidget;
    auto* row = new QHBoxLayout(field);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(slot.button, 1);
    row->addWidget(slot.clear);
    return labelled(slot.title, field);
}

FieldSettings FieldPanel::settings() const
{
    FieldSettings settings = m_settings;
    settings.sigma = m_sigma->value();
    if (!m_lambda->isHidden())
        settings.options.lambda = m_lambda->value();
    return settings;
}

void FieldPanel::display(const FieldSettings& settings)
{
    m_settings = settings;
    m_sigma->setValue(settings.sigma);
    m_lambda->setValue(std::exchange(m_settings.options.lambda, {}).value_or(1));
    chooseModel(settings.options.prior.value_or(defaultModel(settings.use)));
}

QString FieldPanel::missingInput() const
{
    const bool lacksFrame = m_settings.use == Use::Flow && !m_settings.main.empty() && m_settings.companion.empty();
    return lacksFrame ? tr("Open the second frame.") : QString();
}

void FieldPanel::open(const std::vector<Path>& files)
{
    {
        const QSignalBlocker quiet(this);
        bool hasMain = files.size() == 1 && !missingInput().isEmpty();
        for (const Path& file : files) {
            if (extensionOf(file) != ".flo")
                take(std::exchange(hasMain, true) ? &FieldSettings::companion : &FieldSettings::main, file);
        }
        for (const Path& file : files) {
            if (extensionOf(file) == ".flo")
                take(&FieldSettings::initial, file);
        }
    }
    emit edited();
}

void FieldPanel::browse()
{
    browseFor(m_slots.at(missingInput().isEmpty() ? 0 : 1));
}

void FieldPanel::browseFor(const Slot& slot)
{
    askForFile(this, tr("Open: %1").arg(slot.title), slot.filter,
               [this, &slot](const Path& file) { take(slot.file, file); });
}

void FieldPanel::take(Path FieldSettings::* file, const Path& path)
{
    // The other files and the noise level belong to the scene before.
    if (file == &FieldSettings::main) {
        m_settings = {.use = m_settings.use, .options = m_settings.options};
        m_sigma->setValue(std::nullopt);
    }
    m_settings.*file = path;
    refresh();
    emit edited();
}

void FieldPanel::listModels()
{
    m_lister.submit([this, use = m_settings.use](const std::stop_token& /*stop*/) {
        return [this, models = listPriors(use)] {
            for (const PriorInfo& model : models) {
                if (const QString name = QString::fromStdString(model.name); m_method->findData(name) < 0)
                    m_method->insertItem(1, name, name);
            }
        };
    });
}

void FieldPanel::pickMethod(int index)
{
    if (index < m_method->count() - 1) {
        chooseModel(toPath(m_method->itemData(index).toString()).string());
        return;
    }
    refresh();
    askForFile(this, tr("Open a model"), tr("Models (*.safetensors)"),
               [this](const Path& file) { chooseModel(file.string()); });
}

void FieldPanel::chooseModel(const std::string& nameOrPath)
{
    if (m_method->findData(toText(nameOrPath)) < 0)
        m_method->insertItem(1, toText(Path(nameOrPath).filename()), toText(nameOrPath));
    m_settings.options.prior = nameOrPath;
    refresh();
    emit edited();
}

void FieldPanel::showEstimatedSigma(double sigma)
{
    if (!m_sigma->value() && sigma > 0)
        m_sigma->setSliderRange(sigma / 10, sigma * 10);
    m_sigma->showAutomatic(sigma);
}

void FieldPanel::refresh()
{
    const bool sample = m_settings.main.empty();
    for (const Slot& slot : m_slots) {
        const Path& file = m_settings.*slot.file;
        const bool isMain = slot.file == &FieldSettings::main;
        const QString empty =
            sample && !isMain && slot.file != &FieldSettings::initial ? tr("The sample's") : slot.whenEmpty;
        const QString name =
            fontMetrics().elidedText(toText(file.filename()), Qt::ElideMiddle, fontMetrics().height() * 7);
        slot.button->setText(file.empty() ? empty : literal(name));
        slot.button->setEnabled(isMain || !sample);
        slot.clear->setVisible(!file.empty() && !isMain);
        slot.clear->setIcon(Theme::instance().icon("close", Theme::instance().colours().muted));
    }
    m_sample->setEnabled(!sample);
    m_method->setCurrentIndex(m_method->findData(toText(m_settings.options.prior.value_or(""))));
    m_lambda->setVisible(m_settings.use == Use::Depth || m_settings.options.prior == "tv");
}

} // namespace priorscope::ui
