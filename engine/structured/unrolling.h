#pragma once

#include "engine/structured/network.h"

#include <functional>
#include <stop_token>

namespace priorscope {

/// A structured model at work on a batch. Everything is differentiable by the weights.
class Unrolling {
public:
    /// Runs the networks. It keeps a reference to the weights.
    Unrolling(const StructuredWeights& weights, const at::Tensor& evidence);
    /// With a unary term and edge weights from elsewhere.
    Unrolling(const StructuredWeights& weights, Prediction prediction);

    [[nodiscard]] int stepsTaken() const { return m_steps; }
    [[nodiscard]] bool finished() const { return m_steps == m_weights->architecture.structure.steps; }
    void advance();
    /// Takes the remaining steps, and returns primal().
    at::Tensor finish(const std::stop_token& stop = {});

    [[nodiscard]] const Prediction& prediction() const { return m_prediction; }
    /// y, [N, C, H, W]
    [[nodiscard]] at::Tensor primal() const;
    /// z, [N, filters, H / 2, W / 2], or undefined before the first step. For diffusion it is the influence.
    [[nodiscard]] const at::Tensor& dual() const { return m_dual; }
    /// [N, 1, H, W]: each pixel's share of R under the last step's filters, in an energy whose data term has weight 1.
    /// `rounding` rounds the corners of |W y|.
    [[nodiscard]] at::Tensor energyMap(const at::Tensor& y, double rounding = 0) const;

    /// A map with a value for each cell, with one for each pixel.
    [[nodiscard]] at::Tensor atEachPixel(const at::Tensor& map) const;

private:
    const StructuredWeights* m_weights;
    Prediction m_prediction;
    at::Tensor m_lowerBounds;
    at::Tensor m_unary; ///< This and the next two are in cells.
    at::Tensor m_primal;
    at::Tensor m_extrapolated;
    at::Tensor m_dual;
    int m_steps = 0;
};

/// Runs a model on one input of any size, in tiles. Returns what `record` makes of the start and of each step,
/// [1, planes, H, W]. For an input of many megapixels the steps between the first and the last are undefined.
std::vector<at::Tensor> unrollInTiles(const StructuredWeights& weights, const at::Tensor& evidence,
                                      const std::function<at::Tensor(const Unrolling&)>& record,
                                      const std::stop_token& stop, std::int64_t side = 768);

} // namespace priorscope
