version: 1
title: Generative or discriminative
pages:
  - title: A task that it was not trained for
    text: |
      A **discriminative** prior is trained through a solver, to make one task come out right:

      $$\min_\theta \; \E \left[ \| \hat y_\theta(x) - y \|^2 \right]$$

      It needs to be a good energy only along the paths that this solver takes, from this kind of damage.

      A **generative** prior never sees a task. It learns $p(y)$, and the damage comes in later, through the data term:

      $$\hat y = \argmin_y \; \lambda D(x, y) + R(y)$$

      Both priors here are the same network. The discriminative one was trained to remove noise of 25 grey levels, and at
      that it is as good as any. Now both must undo a camera shake, which neither has met. The generative one knows
      pictures at every level of noise, and comes out ahead.

      The contest is a mild one, because this discriminative prior began from the other's weights and remembers much.
    question: Try each task. Where is the gap widest, and where does it vanish or turn round?
    experiment: restore
    settings: {task: deblur, sigma: 2.5, probability: 0.5, side: 96, blur-size: 13, prior: natural, rival: natural-discriminative}
    controls:
      - {setting: task, label: Task, choices: [deblur, inpaint, impulse, denoise]}
      - {setting: sigma, label: Noise σ, from: 1, to: 50}
      - {setting: probability, label: Share damaged, from: 0.1, to: 0.9}
    claims:
      - {says: The generative prior deblurs better., greater: psnr, than: {figure: rival-psnr, plus: 0.3}}
      - says: At its own task the discriminative one is within 0.5 dB.
        greater: {figure: rival-psnr, with: {task: denoise, sigma: 25}, plus: 0.5}
        than: {figure: psnr, with: {task: denoise, sigma: 25}}
