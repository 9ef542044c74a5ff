#pragma once

#include "engine/pictures/test_set.h"

#include <map>

namespace priorscope {

struct LambdaFit {
    double lambda = 0;
    double automaticLambda = 0;
    std::map<double, double> psnr; ///< Of the mean squared error over the pictures, for each lambda that was tried.
};

/// The lambda whose restorations of the damaged `pictures` have the least squared error (Eq. 5.14 of Zach's thesis).
/// The search starts from the request's lambda, or the automatic one. Throws if lambda has no effect on the task.
LambdaFit fitLambda(const std::vector<TestPicture>& pictures, RestoreRequest request, const DamageOptions& damage,
                    const std::function<void(double lambda, double psnr)>& tried = {},
                    const std::stop_token& stop = {});

} // namespace priorscope
