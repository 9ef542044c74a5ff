#include "app/cli/command.h"
#include "engine/priors/prior_info.h"

namespace priorscope::cli {

Action definePriors(CLI::App& /*command*/)
{
    return [](const std::stop_token& /*stop*/) {
        constexpr std::string_view columns = "{:<23} {:<13} {:<16} {}";
        Json lists{{"priors", Json::array()}, {"models", Json::array()}};
        std::string table = fmt::format(columns, "Name", "For", "Trained on", "What it is");
        for (const PriorInfo& prior : listPriors(std::nullopt)) {
            const bool forPictures = prior.use == Use::Pictures;
            lists[forPictures ? "priors" : "models"].push_back(
                {{"name", prior.name},
                 {"use", nameOf(prior.use)},
                 {"dataset", prior.dataset.empty() ? Json() : Json(prior.dataset)},
                 {"objective", prior.objective},
                 {"mu", fieldToJson(prior.mu)},
                 {"channels", prior.channels},
                 {"description", prior.description}});
            table += '\n'
                     + fmt::format(columns, prior.name, forPictures ? channelsList(prior, ", ") : nameOf(prior.use),
                                   prior.dataset, prior.description);
        }
        return Report{lists, table};
    };
}

} // namespace priorscope::cli
