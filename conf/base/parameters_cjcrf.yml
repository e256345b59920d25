cjcrf:
  crop_margin: 0.2  # round the detector's box, as a share of its side
  rbm:
    hidden: 150
    batch_size: 64
    momentum: 0.9
    cd_steps: 1
    exact_up_to: 12  # AUs; with more, the posterior is sampled
    sweeps: 40
    chains: 4
  starts: {degrees: 10, zoom: 0.08, shift: 0.05}
  weights:
    candidates: [0, 0.02, 0.1, 0.25, 0.5, 1, 2]

# A weight is one number, a list with one a stage, or null for the candidate that is best on the validation people.
presets:
  demo:
    cjcrf:
      points: &points [17, 19, 21, 22, 24, 26, 31, 33, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 50, 52, 54, 57, 62, 66]
      crop_size: 160
      radius: 0.1  # of a descriptor, as a share of the box's side
      stages: 4
      ridges: [0.01, 0.1, 1]
      rbm: {epochs: 800, max_steps: 8000, learning_rate: 0.01, whitening: 0.1, spread: 2}
      starts: {count: 1, min_total: 8000, mirror: true}
      weights: {shape: null, au: null}
  paper:
    cjcrf:
      points: *points
      crop_size: 192
      radius: 0.166
      stages: 4
      ridges: [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
      rbm: {epochs: 800, max_steps: null, learning_rate: 0.001, whitening: null, spread: 1}
      starts: {count: 10, min_total: 0, mirror: false}
      weights: {shape: 0.5, au: 0.5}
  smoke:
    cjcrf:
      points: [21, 22, 48, 54, 57]
      crop_size: 64
      radius: 0.166
      stages: 2
      ridges: [0.1, 1]
      rbm: {epochs: 4, max_steps: null, learning_rate: 0.01, whitening: 0.1, spread: 2}
      starts: {count: 1, min_total: 0, mirror: true}
      weights: {shape: null, au: null}
