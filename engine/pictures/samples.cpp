#include "engine/pictures/samples.h"

#include "engine/data/named_datasets.h"
#include "engine/restore/test_scene.h"

namespace priorscope {
namespace {

/// Of pictures that training holds out.
Picture sheetOf(const NamedDataset& named)
{
    constexpr int columns = 6;
    const Dataset data = named.open(PictureReader::npyOnly());
    std::vector<Image> tiles(std::size_t{4} * columns);
    for (std::size_t i = 0; i < tiles.size(); ++i)
        tiles[i] = data.read(((i + 1) * picturesPerHeldOut) - 1);
    return {mosaic(tiles, columns, sheetPitch - sheetSide)};
}

} // namespace

std::vector<Sample> listSamples()
{
    std::vector<Sample> samples;
    const auto addPhotograph = [&](const char* title, const char* credit, const char* name) {
        if (const Path file = resourceFolder() / "samples" / name; std::filesystem::exists(file))
            samples.push_back({title, credit, [file] { return readPicture(file); }});
    };
    addPhotograph("Coffee", "Rachel Michetti, CC0", "coffee.png");
    addPhotograph("Cat", "Stéfan van der Walt, CC0", "chelsea.png");
    addPhotograph("Astronaut", "NASA, public domain", "astronaut.png");
    addPhotograph("Rocket", "SpaceX, public domain", "rocket.jpg");
    addPhotograph("Cameraman", "Lav Varshney, CC0", "camera.png");
    samples.push_back({"Dead leaves", "generated", [] { return Picture{makeTestScene({3, 360, 512})}; }});

    const auto addSheet = [&](const char* title, const char* credit, const char* name, std::vector<std::string> suits) {
        if (const NamedDataset* named = findNamedDataset(name); named->isAvailable()) {
            suits.push_back(named->title);
            samples.push_back({title, credit, [named] { return sheetOf(*named); }, suits});
        }
    };
    addSheet("Clothes", "Zalando, MIT licence", "fashion", {});
    addSheet("Digits", "MNIST", "mnist", {});
    addSheet("Pen strokes", "generated", "strokes", {"MNIST"});
    return samples;
}

} // namespace priorscope
