version: 1
title: Training
pages:
  - title: The energy loss collapses
    text: |
      A prior should give real pictures a low energy. So why not just lower the energy of the data?

      $$\theta \gets \theta - \eta \, \E_{\text{data}} \left[ \nabla_\theta R \right]$$

      Here the data are points in a plane, and $R$ is a sum of bumps that cannot go below zero. Darker is lower. Drag on
      the map to draw data of your own.

      The loss falls to zero, and the model learns next to nothing. The cheapest way to lower the energy at the data is to lower
      it everywhere, and a flat energy calls every picture equally good. Something has to push back up.
    question: Draw a shape that is as small as you can. Does the rest of the plane stay high?
    experiment: learning
    settings: {objective: energy, learning-rate: 0.3, updates: 240}
    controls:
      - {setting: points, label: Data, choices: [arc, ring, spots]}
      - {setting: objective, label: Objective, choices: [energy, contrastive]}
    opens: train
    view: flat
    claims:
      - {says: The energy sinks from 8 to under 1 everywhere., greater: 1, than: height}
      - {says: Most of its probability is far from the data., greater: stray-mass, than: 0.5}

  - title: Contrastive divergence works
    text: |
      Maximum likelihood supplies the missing push. The density $\exp(-R) / Z$ must sum to one, and the gradient of
      $\log Z$ raises the energy wherever the model's own samples fall:

      $$\E_{\text{data}} \left[ \nabla_\theta R \right] - \E_{\text{model}} \left[ \nabla_\theta R \right]$$

      Learning stops when samples and data cannot be told apart.

      True samples take long chains. **Contrastive divergence** starts each chain at a data point and takes only $K$
      Langevin steps. The chains drift off wherever the walls are too low, and there the walls are raised. A valley forms
      around the data.
    question: Does one step a chain still dig the valley? What do longer chains add?
    experiment: learning
    settings: {objective: contrastive}
    controls:
      - {setting: points, label: Data, choices: [arc, ring, spots]}
      - {setting: chain-steps, label: Chain steps K, from: 1, to: 40}
    opens: train
    view: quick
    claims:
      - {says: The data lie well below the rest., greater: contrast, than: 2}

  - title: Persistent chains find stray modes
    text: |
      This energy starts with a second valley, at the bottom right, where there are no data. Random weights are full of
      such places.

      Short chains from the data never get there. Nothing pushes the valley up, and the model goes on believing in pictures
      that do not exist. The curve shows how much of its probability they hold.

      **Persistent** chains are not put back at the data. Each update carries on from where the last one ended, and now and
      then one starts again from anywhere. They find the stray valley, and fill it in.
    question: Switch to contrastive. Do longer chains ever reach the stray valley?
    experiment: learning
    settings: {objective: persistent, stray: 11}
    controls:
      - {setting: objective, label: Objective, choices: [persistent, contrastive]}
      - {setting: chain-steps, label: Chain steps K, from: 1, to: 40}
    opens: train
    view: strokes
    claims:
      - {says: Contrastive divergence leaves much of the probability astray., greater: {figure: stray-mass, with: {objective: contrastive}}, than: 0.2}
      - {says: Persistent chains do not., greater: 0.05, than: stray-mass}

  - title: Likelihood fails on disjoint supports
    text: |
      Photographs fill a vanishing part of the space of all pictures, and a young model fills another. Take the simplest
      such case: the data lie on one line, and the model on a parallel one, a gap $\theta$ away.

      Maximum likelihood minimises the divergence

      $$\text{KL} = \E_{\text{data}} \left[ \log \frac{p_{\text{data}}}{p_\theta} \right]$$

      Where the two do not overlap, the data are equally impossible for every $\theta$. The loss is flat, and the model
      stays where it is.

      A loss that measures **how far** the model's points must move has a slope everywhere. That is the reason to bring
      a distance into training. Adding noise until the two overlap is the other cure.
    question: How wide must the noise be before likelihood gets moving?
    experiment: supports
    settings: {start: 0.5, width: 0.05}
    controls:
      - {setting: start, label: First gap, from: 0, to: 0.75}
      - {setting: width, label: Model's noise, from: 0.02, to: 0.9}
    opens: train
    view: collapse
    claims:
      - {says: Likelihood does not close the gap., greater: likelihood-gap, than: 0.49}
      - {says: The distance does., greater: 0.03, than: transport-gap}
      - {says: With overlap so does likelihood., greater: 0.03, than: {figure: likelihood-gap, with: {width: 0.6}}}

  - title: μ steepens the flanks
    text: |
      Loss-augmented training puts that distance into the chains. Each starts at a data point $y_i$, and runs on

      $$R(y) - \frac{\mu}{2} \| y - y_i \|^2$$

      The new term pushes a chain away from its start. It seeks out pictures that are unlike the data and that the
      prior still thinks good, which are the most useful ones to learn from.

      Learning stops only when the walls hold the chains in against that push. So a larger $\mu$ makes a narrower valley with
      steeper flanks, and a prior that pulls harder on a damaged picture. With $\mu = 0$ this is contrastive divergence.
    question: Raise μ step by step. Is the valley still a fair picture of how the data are spread?
    experiment: learning
    settings: {objective: contrastive, mu: 5}
    controls:
      - {setting: mu, label: Pull-away μ, from: 0, to: 8}
      - {setting: points, label: Data, choices: [arc, ring, spots]}
    opens: train
    view: quick
    claims:
      - {says: The flanks are a fifth steeper than with μ = 0., greater: steepness, than: {figure: steepness, with: {mu: 0}, times: 1.2}}
