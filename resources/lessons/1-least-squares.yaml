version: 1
title: Least squares
pages:
  - title: Why the inverse filter explodes
    text: |
      A blurred photograph is $x = a * y + n$: the scene $y$, smeared by a kernel $a$, plus noise. The obvious way back
      is to ask which scene explains the data best:

      $$\hat y = \argmin_y \frac{1}{2} \| a * y - x \|^2$$

      In the Fourier domain a blur is a product, so the answer is a division. That is the **inverse filter**:

      $$\frac{X}{A} = Y + \frac{N}{A}$$

      A blur all but removes some frequencies. There $A$ is tiny, and the noise is multiplied by something huge. Watch the
      noise rise from almost nothing: the inverse is ruined before you can see any noise in the blurred picture.

      The **Wiener filter** adds a cost for roughness, $P$. It gives up on a frequency where that is cheaper than
      believing the data:

      $$\hat Y = \frac{\bar A \, X}{|A|^2 + P / \lambda}$$
    question: Which shape of blur hurts the inverse filter most, and what does that say about its spectrum?
    experiment: restore
    settings: {task: deblur, boundary: periodic, blur: disc, blur-size: 7, sigma: 2, side: 192, prior: inverse, rival: wiener, sweep: noise}
    controls:
      - {setting: sigma, label: Final noise σ, from: 0.01, to: 20, logarithmic: true}
      - {setting: blur, label: Blur, choices: [disc, gaussian, motion, shake]}
      - {setting: blur-size, label: Size, from: 3, to: 25}
    claims:
      - {says: With a little noise the inverse filter is far worse than doing nothing., greater: degraded-psnr, than: {figure: psnr, plus: 8}}
      - {says: Wiener's filter improves the same picture., greater: rival-psnr, than: {figure: degraded-psnr, plus: 2}}
      - {says: Without noise the inverse filter works., greater: {figure: psnr, with: {sigma: 0.0001}}, than: 40}

  - title: Bayes's rule gives λ
    text: |
      How much should roughness cost? Treat both the noise and the scene as random. Bayes's rule says

      $$p(y \mid x) \propto p(x \mid y) \, p(y)$$

      With Gaussian noise of deviation $\sigma$, and a prior $p(y) \propto \exp(-R(y) / T)$, the most probable scene minimises

      $$\frac{\lambda}{2} \| a * y - x \|^2 + R(y), \quad \lambda = \frac{T}{\sigma^2}$$

      So $\lambda$ is not free. It is the ratio of how much scenes vary to how much the noise does, and twice the noise
      calls for a quarter of it.

      The sweep tries values from far below Bayes's to far above, which is at 6 on the axis. On the left the prior wins
      and the picture is mush. On the right the data win, and the inverse filter's noise comes back. Real scenes are not
      Gaussian, so the peak is near Bayes's value and not on it.
    question: Double σ. By what factor does the best λ move?
    experiment: restore
    settings: {task: deblur, boundary: periodic, blur: disc, blur-size: 7, sigma: 4, side: 192, prior: tikhonov, sweep: strength}
    controls:
      - {setting: sigma, label: Noise σ, from: 1, to: 30, logarithmic: true}
      - {setting: prior, label: Prior, choices: [tikhonov, wiener]}
    claims:
      - {says: Bayes's λ is within 0.5 dB of the best., greater: {figure: psnr, with: {sweep: none}, plus: 0.5}, than: best-psnr}
      - {says: Three times the noise needs under a quarter of the λ., greater: best-lambda, than: {figure: best-lambda, with: {sigma: 12}, times: 4}}
