#pragma once

#include "engine/base/files.h"
#include "engine/restore/degrade.h"
#include "engine/restore/restorer.h"

namespace priorscope {

struct TestSetOptions {
    std::string list{};
    bool grey = false;
    std::optional<int> crop{};
    std::optional<int> limit{};
};

void describe(auto&& visit, TestSetOptions& o)
{
    visit(o.list, OptionInfo{"list", "A text file that names the pictures to use, one on each line."});
    visit(o.grey, OptionInfo{"grey", "Turn colour pictures grey first.", 0, 1});
    visit(o.crop, OptionInfo{"crop", "Use only a central square of this side.", 1, 1e5});
    visit(o.limit, OptionInfo{"limit", "Use only the first so many pictures.", 1, 1e9});
}

struct Score {
    double damagedPsnr = 0;
    double psnr = 0;
    double ssim = 0;
    double seconds = 0;
    RunSettings settings{};
};

struct TestPicture {
    std::string name;
    std::function<Image()> read;
};

/// The pictures of a folder, or those of them that the list names, with or without their extensions.
/// `data` may also be one picture, or an IDX file.
std::vector<TestPicture> listTestSet(const Path& data, const TestSetOptions& options);

/// Damages the clean picture in `request.observation`, restores it with knowledge of the damage, and scores
/// the result. `estimateSigma` withholds the noise level. Throws Stopped on a stop.
Score scoreRestoration(Restorer& restorer, RestoreRequest request, const DamageOptions& damage, std::uint64_t stream,
                       bool estimateSigma = false, const std::stop_token& stop = {});

} // namespace priorscope
