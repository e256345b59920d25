fusion:
  parts: null  # such as [piap_df, cjcrf], or RUN/NAME for another run's; null takes every AU method that has finished
  points: [17, 19, 21, 22, 24, 26, 31, 33, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 50, 52, 54, 57, 62, 66]
  shrinkages: [1000, 100, 10]  # how firmly an AU's weights are held to those of all AUs; chosen on the validation people
  rbm:
    hidden: 150
    max_steps: 8000
    batch_size: 64
    learning_rate: 0.01
    momentum: 0.9
    cd_steps: 1
    whitening: 0.1
    spread: 2
    exact_up_to: 12
    sweeps: 40
    chains: 4

presets:
  demo:
    fusion: &full {rbm: {epochs: 800}}
  paper:
    fusion: *full
  smoke:
    fusion: {rbm: {epochs: 4}}
