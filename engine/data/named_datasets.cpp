#include "engine/data/named_datasets.h"

#include "engine/base/error.h"
#include "engine/data/generated.h"

#include <algorithm>

namespace priorscope {

Path NamedDataset::location() const
{
    if (!packaged.empty() && std::filesystem::exists(packaged))
        return packaged;
    return userDataFolder() / "datasets" / (download.folderInArchive.empty() ? name + "-images-idx3-ubyte.gz" : name);
}

bool NamedDataset::isAvailable() const
{
    return generate != nullptr || use != Use::Pictures || std::filesystem::exists(location());
}

Dataset NamedDataset::open(const PictureReader& reader, const Notify& notify, const std::stop_token& stop) const
{
    if (!isAvailable())
        throw Error("{} is not on this computer yet. Choose Get dataset in the window, or run: priorscope-cli "
                    "get-dataset {}",
                    title, name);
    if (use != Use::Pictures && !reader.generatedPairs)
        throw Error("{} need OpenCV, which this build lacks. Use the full one.", title);
    Dataset data;
    if (use != Use::Pictures)
        data = reader.generatedPairs(use);
    else
        data = generate != nullptr ? generate() : openPath(location(), reader, notify, stop);
    data.title = title;
    return data;
}

const std::vector<NamedDataset>& namedDatasets()
{
    static const std::vector<NamedDataset> datasets{
        {"fashion",
         "FashionMNIST",
         "Xiao, Rasul and Vollgraf, Zalando Research, 2017",
         {1, 28, 28},
         nullptr,
         {{"https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion/train-images-idx3-ubyte.gz"},
          "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
          26'421'880},
         "/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz"},
        {"strokes", "Generated strokes", "generated", {1, 28, 28}, generatedStrokes},
        {"shapes", "Generated shapes", "generated", {1, 28, 28}, generatedShapes},
        {.name = "depth-scenes", .title = "Generated depth", .credit = "generated", .shape = {}, .use = Use::Depth},
        {.name = "flow-scenes", .title = "Generated flow", .credit = "generated", .shape = {}, .use = Use::Flow},
        {"mnist",
         "MNIST",
         "LeCun, Cortes and Burges",
         {1, 28, 28},
         nullptr,
         {{"http://yann.lecun.com/exdb/mnist/train-images-idx3-ubyte.gz",
           "https://storage.googleapis.com/cvdf-datasets/mnist/train-images-idx3-ubyte.gz"},
          "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
          9'912'422}},
        {"bsds500",
         "BSDS500 train",
         "Arbeláez, Maire, Fowlkes and Malik, 2011",
         {3, 321, 481},
         nullptr,
         {{"https://www2.eecs.berkeley.edu/Research/Projects/CS/vision/grouping/BSR/BSR_bsds500.tgz"},
          "97e49d31764f3912f0c4122707d53062ac9e783ba0f095e447a4d53c1a41af8e",
          70'763'455,
          "BSR/BSDS500/data/images/train"}},
    };
    return datasets;
}

const NamedDataset* findNamedDataset(std::string_view name)
{
    const auto found = std::ranges::find(namedDatasets(), name, &NamedDataset::name);
    return found == namedDatasets().end() ? nullptr : &*found;
}

} // namespace priorscope
