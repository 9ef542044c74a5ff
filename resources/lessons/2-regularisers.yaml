version: 1
title: Regularisers
pages:
  - title: From Tikhonov to a learned prior
    text: |
      Every restoration here minimises $\lambda D + R$. The data term $D$ is known. The regulariser $R$ says what pictures
      are like, and each choice leaves its own mark on the profile of the marked row.

      **Tikhonov** charges for the squared gradient. One large step costs far more than many small ones, so edges melt.

      $$R(y) = \frac{1}{2} \sum_i |\nabla y|_i^2$$

      **Total variation** charges for its length. A step and a ramp of one height cost the same, so edges survive, and
      noise on a ramp sets into a staircase.

      $$R(y) = \sum_i |\nabla y|_i$$

      **TGV** first subtracts a smooth field of slopes $w$, which makes a ramp free:

      $$R(y) = \min_w \| \nabla y - w \|_1 + 2 \| \nabla w \|_1$$

      **natural** has no such formula. It is a network that learned $R$ from photographs.
    question: With tv, is there any λ that removes the noise and leaves no stairs?
    experiment: restore
    settings: {picture: ramps, side: 96, sigma: 20, prior: tv, profile: true}
    controls:
      - {setting: prior, label: Prior, choices: [tikhonov, tv, tgv, natural]}
      - {setting: strength, label: λ ÷ automatic, from: 0.1, to: 10, logarithmic: true}
      - {setting: sigma, label: Noise σ, from: 2, to: 50}
    claims:
      - {says: Total variation flattens twice as many slopes as TGV., greater: flat-share, than: {figure: flat-share, with: {prior: tgv}, times: 2}}
      - {says: Total variation beats Tikhonov., greater: psnr, than: {figure: psnr, with: {prior: tikhonov}, plus: 2}}
      - {says: TGV beats total variation on ramps., greater: {figure: psnr, with: {prior: tgv}}, than: psnr}
      - {says: So does the learned prior., greater: {figure: psnr, with: {prior: natural}}, than: {figure: psnr, plus: 2}}
