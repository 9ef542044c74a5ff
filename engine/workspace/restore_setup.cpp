#include "engine/workspace/restore_setup.h"

namespace priorscope {

void RestoreSetup::storeIn(Workspace& workspace) const
{
    Json solving = optionsToJson(options);
    solving.erase("prior");
    solving.erase("trust");
    const int channels = damage.kind.task == Task::Demosaic ? 3 : input.stack->plane(input.plane).pixels.channels();
    workspace.setSection("restore", {{"input", input.storeIn(workspace)},
                                     {"simulate", damage.simulate},
                                     {"kind", optionsToJson(damage.kind)},
                                     {"damage", optionsToJson(damage.options)},
                                     {"mask", workspace.attach(damage.kind.mask, "mask")},
                                     {"fills-transparency", damage.fillsTransparency},
                                     {"kernel", workspace.attach(damage.kind.kernel, "kernel")},
                                     {"kernel-origin", nameOf(damage.kernelOrigin)},
                                     {"longest-blur", fieldToJson(damage.kind.longestBlur)},
                                     {"prior", workspace.attach(options.prior, channels)},
                                     {"options", solving}});
}

RestoreSetup RestoreSetup::load(const Workspace& workspace, const Path& folder)
{
    const Json stored = workspace.section("restore");
    RestoreSetup setup;
    const auto take = [&]<class Field>(Field& field, const OptionInfo& info) {
        field = fieldFromJson<Field>(stored.at(std::string(info.name)), info);
        validateField(field, info);
    };
    const auto takeGroup = [&](auto& group, const char* name) {
        applyJson(stored.at(name), group);
        validate(group);
    };
    DamageSetup& damage = setup.damage;
    take(damage.simulate, {"simulate", {}});
    take(damage.fillsTransparency, {"fills-transparency", {}});
    take(damage.kernelOrigin, {"kernel-origin", {}});
    take(damage.kind.longestBlur, {"longest-blur", {}, 1, optionInfo<DamageOptions>("blur-size").maximum});
    takeGroup(damage.kind, "kind");
    takeGroup(damage.options, "damage");
    takeGroup(setup.options, "options");
    setup.options.prior = workspace.unpackPrior(stored.at("prior"));
    damage.kind.mask = workspace.unpackImage(stored.at("mask"));
    damage.kind.kernel = workspace.unpackImage(stored.at("kernel"));
    setup.input = Input::load(stored.at("input"), workspace, folder);

    const Image picture = setup.input.stack->plane(setup.input.plane).pixels;
    if (!damage.kind.mask.empty())
        requireFitting({.image = picture, .task = Task::Inpaint, .mask = damage.kind.mask});
    if (damage.kind.kernel.channels() > 1)
        throw Error("its kernel has more than one channel");
    return setup;
}

RestoreRequest RestoreSetup::request() const
{
    const Picture picture = input.stack->plane(input.plane);
    if (!damage.simulate)
        return {picture.observed(damage.kind), options};
    Observation clean = damage.kind;
    clean.image = picture.pixels;
    return {degrade(clean, damage.options), options, {}, groundTruth(clean)};
}

RestoredFile RestoreSetup::run(const ComputeOptions& compute, const std::function<void(double)>& progressed,
                               const std::stop_token& stop) const
{
    Restorer restorer;
    if (damage.simulate) {
        RestoreRequest simulated = request();
        simulated.compute = compute;
        simulated.progressed = progressed;
        const RestoreSummary summary = restorer.restore(simulated, {}, stop);
        throwIfStopped(stop);
        return {{input.stack->plane(input.plane).withPixels(summary.picture)}, summary};
    }
    RestoredFile result = restoreStack(restorer, *input.stack, {{damage.kind, options, compute}}, progressed, stop);
    for (Picture& page : result.pages)
        page.alpha = damage.fillsTransparency ? Image() : page.alpha;
    return result;
}

} // namespace priorscope
