version: 1
title: Margins
pages:
  - title: The support vector machine
    text: |
      Likelihood tries to model all of the data. A classifier needs less: only that the right answer wins, with room to
      spare.

      Of all the lines that separate two classes $y_i = \pm 1$, the **support vector machine** takes the one with the widest
      empty margin. A point may enter the margin by a slack $\xi_i$, at a price $C$:

      $$\min_w \frac{1}{2} \| w \|^2 + C \sum_i \xi_i$$

      $$y_i \, w^\top x_i \ge 1 - \xi_i, \quad \xi_i \ge 0$$

      Only the ringed points touch the margin or lie within it. They alone hold the line up, and the others could be
      deleted. Learning is driven by the hard cases.
    question: Draw two classes, then add one point deep among the others. Which C lets the line ignore it?
    experiment: svm
    settings: {penalty: 1}
    controls:
      - {setting: penalty, label: Price C, from: 0.003, to: 30, logarithmic: true}
      - {setting: spread, label: Scatter, from: 0.02, to: 0.2}
    opens: train
    view: structured
    claims:
      - {says: It separates the classes., greater: 1, than: errors}
      - {says: A few of the 50 points decide the line., greater: 7, than: support-vectors}
      - {says: A lower price widens the margin., greater: {figure: margin, with: {penalty: 0.01}}, than: {figure: margin, times: 1.3}}

  - title: Structured outputs, and cutting planes
    text: |
      Now the answer is a whole row of ten black or white pixels, to be told from a noisy copy. A labelling has the score
      $w^\top \Psi$, with one weight for agreeing with the data, and one for agreeing with its neighbours.

      The truth must beat each of 1,023 wrong rows. Let $\delta \Psi$ be its lead in the features, and $\Delta$ the number of
      wrong pixels. **Margin rescaling** asks for a wider margin over a worse row, and **slack rescaling** charges more for it:

      $$H(y) = \Delta(y) - w^\top \delta \Psi(y)$$

      $$H(y) = \Delta(y) \left( 1 - w^\top \delta \Psi(y) \right)$$

      Most of those constraints never matter. The **cutting-plane** method starts with none. It finds the row with the
      greatest $H$, adds that one constraint, and solves again, until no row is worse than those it knows.
    question: Add noise. Which of the two weights gains on the other, and why?
    experiment: cutting-planes
    controls:
      - {setting: rescaling, label: Rescale, choices: [margin, slack]}
      - {setting: noise, label: Noise, from: 0.3, to: 1.5}
      - {setting: penalty, label: Price C, from: 0.03, to: 10, logarithmic: true}
    opens: train
    view: structured
    claims:
      - {says: Under a hundredth of the constraints are needed., greater: 100, than: planes}
      - {says: They solve the whole problem., greater: 0.2, than: gap}
      - {says: So they do with slack rescaling., greater: 0.2, than: {figure: gap, with: {rescaling: slack}}}
      - {says: The model makes fewer errors than a threshold., greater: {figure: threshold-error, times: 0.8}, than: error}

  - title: Loss-augmented inference
    text: |
      With margin rescaling, the search for the worst row is an ordinary prediction with the loss added:

      $$\bar y = \argmax_y \; w^\top \Psi(y) + \Delta(y_i, y)$$

      It looks for an answer that the model likes and that is badly wrong. This is **loss-augmented inference**.

      Leave the loss out, and the search finds only the likeliest error, which is a pixel or two from the truth. The
      dangerous rows go unseen, and the two curves never meet.

      For photographs we cannot try every answer, but we can sample. Write the score as $-R$, take a squared distance
      for $\Delta$, and this search becomes the chain on

      $$R(y) - \frac{\mu}{2} \| y - y_i \|^2$$

      that trains the priors with a $\mu$.
    question: Switch the loss off, and compare the rows that the search finds with the truth.
    experiment: cutting-planes
    settings: {noise: 0.6}
    controls:
      - {setting: augmented, label: Add the loss to the search}
      - {setting: noise, label: Noise, from: 0.3, to: 1.5}
    opens: train
    view: quick
    claims:
      - {says: Without the loss the search misses violated margins., greater: {figure: gap, with: {augmented: false}}, than: {figure: gap, plus: 1}}
