#pragma once

#include "engine/problem/fidelity.h"

namespace priorscope {

/// The orthonormal DCT-II, with a row for each frequency.
at::Tensor cosineBasis(std::int64_t size, at::ScalarType type = at::kFloat);

/// Shrinks a picture by a whole factor as image editors do: with Keys's bicubic kernel, widened by the factor so
/// that it does not alias. The borders are mirrored.
class Reduction final : public LinearOperator {
public:
    /// `height` and `width` are those of the small picture.
    Reduction(std::int64_t height, std::int64_t width, int factor, const c10::Device& device);

    [[nodiscard]] at::Tensor apply(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor adjoint(const at::Tensor& x) const override;

    /// (A A' + shift)^-1 x. The mirrored borders make A A' diagonal in the cosine basis.
    [[nodiscard]] at::Tensor solve(const at::Tensor& x, double shift) const;

private:
    /// A piece of the band that holds all the weights of an axis.
    struct Block {
        std::int64_t firstLarge;
        at::Tensor weights; ///< [small, large]
    };

    struct Axis {
        std::int64_t large;
        std::vector<Block> blocks;
        at::Tensor basis;
        at::Tensor power;

        /// Along the last axis of a tensor, or the one before.
        [[nodiscard]] at::Tensor apply(const at::Tensor& y, std::int64_t axis) const;
        [[nodiscard]] at::Tensor adjoint(const at::Tensor& x, std::int64_t axis) const;
    };

    static Axis axisOf(std::int64_t size, int factor, const c10::Device& device);

    Axis m_rows;
    Axis m_columns;
};

/// The squared data term, or equality, after a reduction. The prox is exact.
class ReductionFidelity final : public Fidelity {
public:
    ReductionFidelity(std::shared_ptr<const Reduction> reduction, DataTerm term, at::Tensor observed);

    [[nodiscard]] double value(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor prox(const at::Tensor& v, double tau, const std::stop_token& stop) const override;

private:
    std::shared_ptr<const Reduction> m_reduction;
    DataTerm m_term;
    at::Tensor m_observed;
};

} // namespace priorscope
