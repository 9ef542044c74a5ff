#include "engine/fields/refine.h"

#include "engine/base/stopwatch.h"
#include "engine/fields/depth_evidence.h"
#include "engine/fields/flow_evidence.h"
#include "engine/pictures/opencv_view.h"
#include "engine/restore/restorer.h"

namespace priorscope {
namespace {

void requireSameSize(const Image& a, std::string_view aName, const Image& b, std::string_view bName)
{
    if (!a.shape().sameSize(b.shape()))
        throw Error("The {} is {}, but the {} is {}. They must show the same view at the same size.", aName,
                    sizeText(a.shape()), bName, sizeText(b.shape()));
}

void shareCores(const RefineOptions& options)
{
    validate(options);
    cv::setNumThreads(options.compute.threads.value_or(-1));
}

/// The least of lambda D(y - x) + TV(y). `unit` brings x to about the intensities that the solver's steps suit.
cv::Mat totalVariation(const cv::Mat& x, Task dataTerm, double lambda, double unit, const RefineOptions& options,
                       const std::stop_token& stop)
{
    RestoreOptions restoration{{"tv"}};
    restoration.lambda = dataTerm == Task::Denoise ? lambda * unit : lambda;
    const Observation observation{stacked({x / unit}), dataTerm, 0.0};
    const RestoreRequest request{observation, restoration, options.compute};
    const Image smooth = Restorer().restore(request, {}, stop).picture;
    throwIfStopped(stop);
    return toMat(smooth) * unit;
}

/// Lee's local Wiener filter, for noise of variance `noise`.
cv::Mat wiener(const cv::Mat& x, double noise)
{
    constexpr double window = 2;
    cv::Mat exact; // a variance is a small difference of large squares
    x.convertTo(exact, CV_64F);
    const cv::Mat mean = blurred(exact, window);
    const cv::Mat variance = cv::max(blurred(exact.mul(exact), window) - mean.mul(mean), noise);
    cv::Mat filtered;
    cv::Mat(exact - (exact - mean).mul(noise / variance)).convertTo(filtered, CV_32F);
    return filtered;
}

/// `x` has noise of 1.
cv::Mat depthBaseline(const std::string& name, const cv::Mat& x, const RefineOptions& options,
                      const std::stop_token& stop)
{
    if (name == "tv")
        return totalVariation(x, Task::Denoise, 0.9, greyLevels / 10, options, stop);
    if (name == "wiener")
        return wiener(x, 1.4);
    cv::Mat filtered;
    cv::bilateralFilter(x, filtered, 13, 3, 2.8);
    return filtered;
}

} // namespace

std::string defaultModel(Use use)
{
    return "structured-" + nameOf(use);
}

std::vector<std::string> baselinesFor(Use use)
{
    return use == Use::Depth ? std::vector<std::string>{"wiener", "bilateral", "tv"} : std::vector<std::string>{"tv"};
}

Refinement refineDepth(const DepthRequest& request, const RefineOptions& options, const std::stop_token& stop)
{
    const Stopwatch stopwatch;
    shareCores(options);
    validateField(request.sigma, depthSigmaInfo);
    if (!request.guide.empty())
        requireSameSize(request.guide, "guide", request.depth, "depth map");
    const cv::Mat depth = planeView(request.depth, 0);
    const cv::Mat known = depth != 0;
    if (cv::countNonZero(known) == 0)
        throw Error("The depth map has no valid reading: every value is 0, which means none. Check the file.");

    const DepthScale scale = DepthScale::of(depth, known, request.sigma, options.lambda.value_or(1));
    const Image evidence = depthEvidence(scale.inNoiseUnits(depth), known,
                                         request.guide.empty() ? cv::Mat() : toMat(withChannels(request.guide, 3)));
    const std::string name = options.prior.value_or(defaultModel(Use::Depth));
    Refinement refinement{request.depth, {}, scale.sigma};
    if (std::ranges::contains(baselinesFor(Use::Depth), name))
        refinement.run.steps = {{0, evidence.channelRange(0, 1)},
                                {1, stacked({depthBaseline(name, planeView(evidence, 0), options, stop)})}};
    else
        refinement.run = runStructured(name, Use::Depth, evidence, options.compute, options.watchedFilter, stop);
    for (StructuredStep& step : refinement.run.steps)
        step.primal = stacked({scale.inOwnUnits(planeView(step.primal, 0))});
    refinement.seconds = stopwatch.seconds();
    return refinement;
}

Refinement refineFlow(const FlowRequest& request, const RefineOptions& options, const std::stop_token& stop)
{
    const Stopwatch stopwatch;
    shareCores(options);
    requireSameSize(request.second, "second frame", request.first, "first");
    if (!request.initial.empty())
        requireSameSize(request.initial, "initial flow", request.first, "first frame");
    const std::string name = options.prior.value_or(defaultModel(Use::Flow));
    if (options.lambda && name != "tv")
        throw UsageError("A flow's model predicts its own weights, so lambda is only for the prior tv. Leave it out.");

    const Frames frames = Frames::of(request.first, request.second);
    cv::Mat initial = request.initial.empty() ? searchFlow(frames) : toMat(request.initial);
    if (const cv::Mat unknown = ~knownVectors(initial); cv::countNonZero(unknown) > 0)
        searchFlow(frames).copyTo(initial, unknown);
    throwIfStopped(stop);

    Refinement refinement{stacked({initial}), {}};
    if (name == "tv") {
        const double lambda = 0.12 * options.lambda.value_or(1);
        refinement.run.steps = {{0, refinement.initial},
                                {1, stacked({totalVariation(initial, Task::Impulse, lambda, 20, options, stop)})}};
    } else {
        refinement.run = runStructured(name, Use::Flow, flowEvidence(frames, initial, stop), options.compute,
                                       options.watchedFilter, stop);
    }
    refinement.seconds = stopwatch.seconds();
    return refinement;
}

double endPointError(const Image& flow, const Image& truth)
{
    requireSameSize(truth, "true flow", flow, "first frame");
    const cv::Mat known = knownVectors(toMat(truth));
    if (cv::countNonZero(known) == 0)
        throw Error("The true flow has no known vector. Check the file.");
    return cv::mean(endPointErrors(toMat(flow), toMat(truth)), known)[0];
}

Image withHolesOf(const Image& truth, const Image& depth)
{
    requireSameSize(truth, "true depth map", depth, "depth map");
    return stacked({toMat(truth).setTo(0, planeView(depth, 0) == 0)});
}

double depthError(const Image& depth, const Image& truth)
{
    requireSameSize(truth, "true depth map", depth, "depth map");
    const cv::Mat known = planeView(truth, 0) != 0;
    if (cv::countNonZero(known) == 0)
        throw Error("The true depth map has no valid reading. Check the file.");
    return cv::norm(planeView(depth, 0), planeView(truth, 0), cv::NORM_L2, known) / std::sqrt(cv::countNonZero(known));
}

} // namespace priorscope
