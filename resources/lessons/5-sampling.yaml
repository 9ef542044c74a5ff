version: 1
title: Sampling
pages:
  - title: Langevin, and three others
    text: |
      An energy defines a density, $p(y) \propto \exp(-R(y))$, but gives no way to draw from it. So we let a point wander
      until it has forgotten its start. Each panel runs 400 such chains from one spot.

      **Langevin** slides downhill and is shaken, with unit noise $\xi$:

      $$y \gets y - \frac{\epsilon}{2} \nabla R(y) + \sqrt{\epsilon} \, \xi$$

      It needs one gradient a step, which is why it can sample whole pictures. It is exact only as $\epsilon \to 0$.

      **Gibbs** redraws one coordinate at a time, given the other. That is superb here, and hopeless for a million pixels
      that a network ties together.

      **Random-walk Metropolis** steps blindly, and accepts with the probability

      $$\min \left( 1, \; \exp(R(y) - R(y')) \right)$$

      **Hamiltonian** Monte Carlo gives the point a push and lets it coast for eight gradients, so it travels far.
    question: Lengthen the step until Langevin's cloud is too wide. Does the Metropolis test mend it? Then try the wells. Who crosses?
    experiment: samplers
    settings: {energy: ring, step: 0.05}
    controls:
      - {setting: energy, label: Energy, choices: [ring, banana, wells]}
      - {setting: step, label: Step √ε, from: 0.01, to: 0.12, logarithmic: true}
      - {setting: metropolis, label: Test Langevin's steps}
    opens: analyse
    view: Samples
    claims:
      - {says: Gibbs finds the density., greater: 0.08, than: gibbs}
      - {says: So does Hamiltonian Monte Carlo., greater: 0.08, than: hamiltonian}
      - {says: Langevin spreads faster than a random walk., greater: random-walk, than: langevin}
      - says: The Metropolis test removes the bias of long steps.
        greater: {figure: langevin, with: {step: 0.085}}
        than: {figure: langevin, with: {step: 0.085, metropolis: true}, times: 2}
