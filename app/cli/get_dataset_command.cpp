#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "engine/data/download.h"

namespace priorscope::cli {

Action defineGetDataset(CLI::App& command)
{
    struct GetArguments {
        std::string name;
        std::string mirror;
    };
    const auto arguments = std::make_shared<GetArguments>();
    command.add_option("NAME", arguments->name, "mnist, fashion or bsds500.")->required();
    command.add_option("--mirror", arguments->mirror, "The address of a copy of the publishers' file.");

    return [arguments](const std::stop_token& stop) {
        const NamedDataset* dataset = findNamedDataset(arguments->name);
        if (dataset == nullptr || dataset->download.addresses.empty())
            throw UsageError("NAME is \"{}\", but must be mnist, fashion or bsds500.", arguments->name);
        if (!dataset->isAvailable()) {
            Download download = dataset->download;
            if (!arguments->mirror.empty())
                download.addresses = {arguments->mirror};
            Progress progress("Downloading");
            fetch(download, dataset->location(), [&](double share) { progress.update(share, 1); }, stop);
        }
        const std::string location = dataset->location().string();
        return Report{{{"name", dataset->name}, {"path", location}, {"credit", dataset->credit}},
                      fmt::format("{} ({}) is in {}. Train on it as \"{}\".", dataset->title, dataset->credit, location,
                                  dataset->name)};
    };
}

} // namespace priorscope::cli
