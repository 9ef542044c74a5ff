#pragma once

// The forward operators A of x = A y + noise, on [1, C, H, W] tensors.

#include <ATen/core/Tensor.h>

#include <array>

namespace priorscope {

class LinearOperator {
public:
    LinearOperator() = default;
    LinearOperator(const LinearOperator&) = delete;
    LinearOperator& operator=(const LinearOperator&) = delete;
    virtual ~LinearOperator() = default;

    [[nodiscard]] virtual at::Tensor apply(const at::Tensor& y) const = 0;
    [[nodiscard]] virtual at::Tensor adjoint(const at::Tensor& x) const = 0;
};

/// Keeps the known values and sets the others to zero.
class Mask final : public LinearOperator {
public:
    /// `known` is boolean, with one channel or all. Undefined, it makes the identity.
    explicit Mask(at::Tensor known = {}) : m_known(std::move(known)) {}

    [[nodiscard]] at::Tensor apply(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor adjoint(const at::Tensor& x) const override { return apply(x); }

    [[nodiscard]] bool isIdentity() const { return !m_known.defined(); }
    [[nodiscard]] at::Tensor choose(const at::Tensor& whereKnown, const at::Tensor& elsewhere) const;

private:
    at::Tensor m_known;
};

/// A true convolution with a kernel whose centre is at index floor(n / 2). It acts periodically on a canvas,
/// of which only a frame is observed. With a margin, the canvas is larger than the frame by at least the
/// kernel's size, so nothing is assumed about the scene beyond the picture's borders.
class Blur final : public LinearOperator {
public:
    /// `kernel` is [1, 1, h, w], no larger than the frame of `height` x `width`.
    Blur(const at::Tensor& kernel, std::int64_t height, std::int64_t width, bool withMargin);

    [[nodiscard]] at::Tensor apply(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor adjoint(const at::Tensor& x) const override;

    [[nodiscard]] bool hasMargin() const { return m_canvas != m_frame; }
    /// A view of the observed part of a canvas.
    [[nodiscard]] at::Tensor frame(const at::Tensor& canvas) const;
    /// A view of the top left part of a canvas, which is all that reaches the frame. The rest only makes the
    /// transforms quick. It can stand for the canvas, except in `filter`.
    [[nodiscard]] at::Tensor scene(const at::Tensor& canvas) const;
    /// The canvas of a scene.
    [[nodiscard]] at::Tensor completed(const at::Tensor& scene) const;
    /// A canvas with `x` in its frame, and zeros around it.
    [[nodiscard]] at::Tensor embed(const at::Tensor& x) const;
    /// A canvas with `x` in its frame, and its mirror image around it.
    [[nodiscard]] at::Tensor extend(const at::Tensor& x) const;

    /// The kernel's real-input Fourier transform on the canvas.
    [[nodiscard]] const at::Tensor& spectrum() const { return m_spectrum; }
    /// Multiplies a canvas by `response` in the Fourier domain.
    [[nodiscard]] at::Tensor filter(const at::Tensor& canvas, const at::Tensor& response) const;

private:
    using Size = std::array<std::int64_t, 2>;

    Size m_frame;
    Size m_canvas;
    Size m_offset{}; ///< Of the frame within the canvas.
    at::Tensor m_spectrum;
};

/// The real-input Fourier transform of minus the Laplacian, for periodic pictures of the size of `x`.
at::Tensor roughnessSpectrum(const at::Tensor& x);

} // namespace priorscope
