#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace priorscope {

/// How the residual A y - x is penalised.
enum class DataTerm : std::uint8_t {
    Squared,  ///< Half the squared norm, for Gaussian noise.
    Absolute, ///< The L1 norm, for impulses.
    Equality, ///< Zero if the residual is zero and infinite otherwise, for values that are known exactly.
};

double penalty(DataTerm term, const at::Tensor& residual);

/// The prox of tau * penalty(. - x) at v.
at::Tensor pointwiseProx(DataTerm term, const at::Tensor& v, const at::Tensor& x, double tau);
/// For a tau that is learned.
at::Tensor pointwiseProx(DataTerm term, const at::Tensor& v, const at::Tensor& x, const at::Tensor& tau);

} // namespace priorscope
