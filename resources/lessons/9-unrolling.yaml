version: 1
title: Unrolling
pages:
  - title: A solver becomes a network
    text: |
      Stop a solver after $S$ steps, and write them out one after another:

      $$y_{s+1} = \prox \left( y_s - \frac{T}{S} \nabla R_\theta(y_s) \right)$$

      That is a deep network, whose layers are the steps. It can be trained from end to end, so that $y_S$ is close to the
      clean picture. The prior **natural-discriminative** was trained so, through ten steps.

      Nothing asks that step eleven be any better. The path passes close to the truth, and then heads on to the minimum of
      the energy, which is too smooth. **Stopping early** is a part of the model, and the time $T$ is learned with the weights.

      The prior **structured** unrolls six primal-dual steps instead, each with filters of its own. It has no seventh.
    question: Run for forty steps. Where is the peak, and what is lost after it?
    experiment: restore
    settings: {prior: natural-discriminative, solver: unrolled, iterations: 30, sigma: 25, side: 112}
    controls:
      - {setting: iterations, label: Steps, from: 1, to: 60}
      - {setting: prior, label: Model, choices: [natural-discriminative, structured]}
    claims:
      - {says: The best step is near the tenth., greater: 13, than: best-step}
      - {says: Going on costs over a decibel., greater: best-psnr, than: {figure: psnr, plus: 1}}

  - title: Inside Total Deep Variation
    text: |
      Total variation filters the picture, bends the responses, and adds them up. **Total Deep Variation** does the
      same, with a network $N$ in the middle:

      $$R(y) = \sum_i \psi \left( w^\top N(K y)_i \right)$$

      $K$ makes 32 feature maps. They pass through three macro blocks, and the diagram shows one of them at work. It is a U: down
      to half and to a quarter of the size, where a filter sees far, and up again, joined by what was there before.

      Each picture in the U is one feature after a micro block:

      $$u \gets u + W_2 \, \phi(W_1 u), \quad \phi(t) = \frac{1}{2} \log(1 + t^2)$$

      At the end each pixel has a share of $R$. Running the network backwards gives $\nabla R$, and that is what the
      solver takes away.
    question: Look through the features. Which still show noise at the end, and which have become edge detectors?
    experiment: network
    settings: {side: 96, sigma: 30, block: 2, feature: 5}
    controls:
      - {setting: block, label: Macro block, choices: [1, 2, 3]}
      - {setting: feature, label: Feature, from: 1, to: 32}
    claims:
      - {says: A macro block has five micro blocks., greater: maps, than: 4}
      - {says: Following its gradient gains 6 dB., greater: gain, than: 6}
