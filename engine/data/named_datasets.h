#pragma once

#include "engine/data/dataset.h"

namespace priorscope {

/// A file that its publishers offer.
struct Download {
    std::vector<std::string> addresses; ///< Tried in order.
    std::string sha256;
    std::size_t bytes = 0;
    /// For an archive: the folder in it whose files are wanted.
    std::string folderInArchive{};
};

/// A dataset that can be asked for by name: generated, installed by a package, or downloaded.
struct NamedDataset {
    std::string name;
    std::string title;
    std::string credit;
    Shape shape; ///< Of a typical picture.
    Dataset (*generate)() = nullptr;
    Download download{};
    Path packaged{};         ///< Where a distribution's package puts it.
    Use use = Use::Pictures; ///< Pairs for the other uses are generated.

    /// Its file or folder, which exists once it has been downloaded.
    [[nodiscard]] Path location() const;
    [[nodiscard]] bool isAvailable() const;
    [[nodiscard]] Dataset open(const PictureReader& reader, const Notify& notify = {},
                               const std::stop_token& stop = {}) const;
};

const std::vector<NamedDataset>& namedDatasets();

/// Null if there is none.
const NamedDataset* findNamedDataset(std::string_view name);

} // namespace priorscope
