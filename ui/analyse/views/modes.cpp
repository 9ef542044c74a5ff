#include "engine/analysis/modes.h"

#include "ui/analyse/views/starting_view.h"
#include "ui/analyse/views/views.h"

namespace priorscope::ui {
namespace {

/// A row for each descent: its picture after some fixed numbers of steps, and now.
class FilmStrip {
public:
    Exhibit operator()(const ModeState& state)
    {
        static constexpr std::array kept{0, 2, 5, 12, 30};
        constexpr std::size_t columns = kept.size() + 1;
        m_tiles.resize(state.pictures.size() * columns);
        for (std::size_t row = 0; row < state.pictures.size(); ++row) {
            for (std::size_t column = 0; column < columns; ++column) {
                const int iteration = column < kept.size() ? kept.at(column) : state.iteration;
                Tile& tile = m_tiles[(row * columns) + column];
                if (iteration == state.iteration)
                    tile = pictureTile({}, state.pictures[row]);
                tile.caption = row + 1 == state.pictures.size() ? QString("k = %1").arg(iteration) : QString();
            }
        }
        const Spread contrast = Spread::of(state.contrasts);
        return {.tiles = m_tiles,
                .columns = columns,
                .readout = View::tr("Contrast %1").arg(contrast.mean, 0, 'f', 3),
                .values = {Spread::of(state.energies), contrast}};
    }

private:
    std::vector<Tile> m_tiles;
};

class ModesView final : public StartingView {
public:
    ModesView()
        : StartingView(
              {tr("Modes"),
               tr("Plain descent on the energy, with no data, ends in a picture that the prior likes better than "
                  "any near it. Read each row from its start on the left to its mode on the right."),
               tr("Iteration"),
               {{tr("Energy R"), tr("The mean, in a band from the lowest to the highest.")},
                {tr("Contrast"), tr("The standard deviation of a picture's values. 0 is a constant picture.")}}},
              "modes", 64),
          m_count(addChoice("modeCount", tr("Rows"), tr("How many descents to run"), {"1", "2", "3", "4"}, 1)),
          m_iterations(addNumber("modeIterations", tr("Iterations"), tr("The most steps to take"), {40, 400},
                                 ModeOptions().iterations))
    {
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        m_count->setEnabled(!usesPicture()); // a descent has no noise to make two differ
        const ModeOptions options{qRound(m_iterations->value().value_or(0))};
        return [inputs, options, from = starts(inputs, usesPicture() ? 1 : m_count->currentText().toInt())](
                   const PriorChoice& prior, const std::stop_token& stop) {
            return experimentOn(std::shared_ptr(startModes(inputs.open(prior, from.picture), from, options, stop)),
                                FilmStrip());
        };
    }

private:
    QComboBox* m_count;
    NumberSlider* m_iterations;
};

} // namespace

View* makeModesView()
{
    return new ModesView;
}

} // namespace priorscope::ui
