version: 1
title: Proximal gradient
pages:
  - title: One step, and backtracking
    text: |
      Here a picture has two pixels, so each picture is a point, and the energy is a map. The prior likes the two to be
      equal, which digs the diagonal valley. The data term pulls towards $x$.

      Each iteration has two halves. First a **gradient step** on the prior alone:

      $$v = y - \frac{1}{L} \nabla R(y)$$

      Then the **prox** of the data term, which finds the best compromise between $v$ and the data exactly:

      $$y' = \argmin_u \frac{L}{2} \| u - v \|^2 + \lambda D(u)$$

      A step is safe if $L$ exceeds the curvature of $R$, which nobody knows for a network. So **backtracking** tries
      a step, and accepts it only if $R$ stayed under its parabola:

      $$R(y') \le R(y) + \langle y' - y, \nabla R \rangle + \frac{L}{2} \| y' - y \|^2$$

      If not, it doubles $L$ and tries again. After a success it halves $L$, in hope. Click the map to move the data.
    question: Switch backtracking off. How large must L be before the path stops bouncing across the valley?
    experiment: proximal-gradient
    settings: {lipschitz: 2, lambda: 1}
    controls:
      - {setting: lipschitz, label: First L, from: 0.5, to: 100, logarithmic: true}
      - {setting: lambda, label: Data weight λ, from: 0.1, to: 10, logarithmic: true}
      - {setting: backtracking, label: Backtracking}
    claims:
      - {says: With backtracking the energy never rises., greater: 1, than: rises}
      - {says: That takes rejected steps., greater: rejected, than: 0}
      - {says: With the same L fixed it does rise., greater: {figure: rises, with: {backtracking: false}}, than: 0}
