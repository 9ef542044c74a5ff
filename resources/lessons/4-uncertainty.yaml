version: 1
title: Uncertainty
pages:
  - title: The most likely picture, and the mean
    text: |
      A noisy picture does not have one clean original. It has a whole **posterior** of them, and a restoration must pick
      one answer from that.

      Minimising the energy picks the peak, the **MAP** estimate:

      $$\hat y_{\text{MAP}} = \argmax_y \; p(y \mid x)$$

      The least expected squared error, **MMSE**, is at the mean instead:

      $$\hat y_{\text{MMSE}} = \E [ y \mid x ] \approx \frac{1}{N} \sum_{k=1}^N y_k$$

      Each sample $y_k$ is a plausible scene with details of its own invention, so it scores badly. In the mean the
      inventions cancel, and what all the samples agree on stays.

      Where they disagree, the **deviation** is bright. That map needs no original, and it still tells you where the
      errors are: along edges and in texture.
    question: How many samples does it take for the mean to pass the MAP estimate? Does that change with σ?
    experiment: posterior
    settings: {side: 80, across: 0.52, down: 0.3, sigma: 30, prior: natural-fast, solver: proximal-gradient, samples: 32}
    controls:
      - {setting: sigma, label: Noise σ, from: 5, to: 60}
      - {setting: samples, label: Samples, from: 4, to: 100}
      - {setting: prior, label: Prior, choices: [natural-fast, natural]}
    opens: analyse
    view: Uncertainty
    claims:
      - {says: The mean beats a sample by 1.5 dB., greater: mean-psnr, than: {figure: sample-psnr, plus: 1.5}}
      - {says: The mean beats the MAP estimate., greater: mean-psnr, than: map-psnr}
      - {says: The deviation tells where the errors are., greater: rank-correlation, than: 0.6}
