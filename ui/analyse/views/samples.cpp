#include "engine/analysis/chains.h"
#include "ui/analyse/views/starting_view.h"
#include "ui/analyse/views/views.h"
#include "ui/widgets/form.h"

#include <QCheckBox>

namespace priorscope::ui {
namespace {

/// Each prior has its own step and temperature, so the sliders give factors, which suit all four.
struct Dials {
    double step = 1;
    double temperature = 1;
    double mu = 0;
    bool metropolis = false;
    bool denoise = true;
};

Exhibit exhibitOfChains(const ChainState& state)
{
    Exhibit exhibit;
    for (const Image& picture : state.pictures)
        exhibit.tiles.push_back(pictureTile({}, picture));
    exhibit.readout = View::tr("ε %1 · T %2").arg(figure(state.stepSize), figure(state.temperature));
    if (state.scale)
        exhibit.readout += View::tr(" · noise scale %1").arg(*state.scale, 0, 'f', 0);
    if (state.acceptance)
        exhibit.readout += View::tr(" · %1 % accepted").arg(100 * *state.acceptance, 0, 'f', 0);
    exhibit.values = {Spread::of(state.energies), Spread::of(state.distance), Spread::of(state.acceptance)};
    return exhibit;
}

class SamplesView final : public StartingView {
public:
    SamplesView()
        : StartingView(
              {tr("Samples"),
               tr("Each picture is a Langevin chain: it slides down the prior's energy while noise shakes it, so "
                  "in time it shows what the prior takes for likely. Raise μ to push each chain away from its "
                  "start, as training does."),
               tr("Step"),
               {{tr("Energy R"), tr("The mean over the chains, in a band from the lowest to the highest. It levels off "
                                    "once they have settled.")},
                {tr("Distance from the start"), tr("As a root mean square. The term in μ rewards it.")},
                {tr("Share of steps accepted"),
                 tr("About 0.57 mixes fastest."),
                 false,
                 {},
                 tr("Needs the Metropolis test.")}}},
              "samples", {}),
          m_count(addChoice("chains", tr("Chains"), tr("How many chains to run"), {"1", "4", "9", "16", "25"}, 3)),
          m_step(addDial("stepSize", tr("Step ε"), {1 / 16.0, 4, true}, "×", 1)),
          m_temperature(addDial("temperature", tr("Temperature T"), {1 / 16.0, 4, true}, "×", 1)),
          m_mu(addDial("pullAway", tr("Pull-away μ"), {0, 4, false, 2}, {}, 0)),
          m_metropolis(addSwitch("metropolis", tr("Metropolis test"), false)),
          m_denoise(addSwitch("denoise", tr("Hide the prior's own noise"), true)),
          m_anneal(new QCheckBox(tr("Anneal from noise")))
    {
        m_step->setToolTip(
            tr("As a multiple of the step that suits each prior. Longer steps mix faster and add bias."));
        m_temperature->setToolTip(tr("As a multiple of each prior's own. Colder chains keep closer to the modes."));
        m_mu->setToolTip(helpText(optionInfo<ChainControls>("mu")));
        m_anneal->setToolTip(tr("Lowers the noise scale of a prior that has one from 100, over the first 300 steps."));
        m_anneal->setObjectName("anneal");
        m_anneal->setChecked(true);
        add(m_anneal);
        connect(m_anneal, &QCheckBox::clicked, this, &View::edited);
        publish();
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        m_anneal->setEnabled(!usesPicture());
        const ChainSchedule schedule{1500, m_anneal->isChecked() ? std::nullopt : std::optional(false)};
        return [inputs, schedule, dials = m_dials, from = starts(inputs, m_count->currentText().toInt())](
                   const PriorChoice& prior, const std::stop_token& stop) {
            const std::shared_ptr<Chains> chains =
                startChains(inputs.open(prior, from.picture), from, schedule, {}, stop);
            const auto adjust = [chains, dials, seen = std::make_shared<int>()] {
                const std::optional<Dials> now = dials->news(*seen);
                if (now)
                    chains->adjust({{}, {}, now->mu, now->metropolis, now->denoise, now->step, now->temperature});
                return now.has_value();
            };
            adjust();
            Experiment experiment = experimentOn(chains, exhibitOfChains);
            experiment.advance = [chains, adjust] {
                const bool changed = adjust();
                return chains->advance() || changed;
            };
            return experiment;
        };
    }

private:
    NumberSlider* addDial(const QString& name, const QString& label, const NumberSlider::Scale& scale,
                          const QString& suffix, double value)
    {
        auto* slider = new NumberSlider(label, scale, suffix);
        slider->setObjectName(name);
        slider->setValue(value);
        slider->setTypedRange(scale.logarithmic ? 1e-4 : 0, 1e4);
        add(slider);
        connect(slider, &NumberSlider::edited, this, &SamplesView::publish);
        return slider;
    }

    QCheckBox* addSwitch(const char* option, const QString& label, bool checked)
    {
        auto* box = new QCheckBox(label);
        box->setObjectName(option);
        box->setToolTip(helpText(optionInfo<ChainControls>(option)));
        box->setChecked(checked);
        add(box);
        connect(box, &QCheckBox::clicked, this, &SamplesView::publish);
        return box;
    }

    void publish()
    {
        m_dials->set({m_step->value().value_or(1), m_temperature->value().value_or(1), m_mu->value().value_or(0),
                      m_metropolis->isChecked(), m_denoise->isChecked()});
        emit adjusted(false);
    }

    QComboBox* m_count;
    NumberSlider* m_step;
    NumberSlider* m_temperature;
    NumberSlider* m_mu;
    QCheckBox* m_metropolis;
    QCheckBox* m_denoise;
    QCheckBox* m_anneal;
    std::shared_ptr<Live<Dials>> m_dials = std::make_shared<Live<Dials>>();
};

} // namespace

View* makeSamplesView()
{
    return new SamplesView;
}

} // namespace priorscope::ui
