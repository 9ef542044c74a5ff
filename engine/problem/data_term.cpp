#include "engine/problem/data_term.h"

#include "engine/base/tensor_image.h"

#include <ATen/TensorOperators.h>

namespace priorscope {
namespace {

at::Tensor proxWith(DataTerm term, const at::Tensor& v, const at::Tensor& x, const auto& tau)
{
    if (term == DataTerm::Squared)
        return v.lerp(x, tau / (1 + tau));
    if (term == DataTerm::Equality)
        return x;
    const at::Tensor residual = v.sub(x);
    return x.add(residual.sub(residual.clamp(-tau, tau)));
}

} // namespace

double penalty(DataTerm term, const at::Tensor& residual)
{
    if (term == DataTerm::Squared)
        return innerProduct(residual, residual) / 2;
    if (term == DataTerm::Absolute)
        return innerProduct(residual, residual.sign());
    return residual.count_nonzero().item<std::int64_t>() > 0 ? std::numeric_limits<double>::infinity() : 0.0;
}

at::Tensor pointwiseProx(DataTerm term, const at::Tensor& v, const at::Tensor& x, double tau)
{
    return proxWith(term, v, x, tau);
}

at::Tensor pointwiseProx(DataTerm term, const at::Tensor& v, const at::Tensor& x, const at::Tensor& tau)
{
    return proxWith(term, v, x, tau);
}

} // namespace priorscope
