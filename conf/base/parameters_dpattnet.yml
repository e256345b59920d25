dpattnet:
  branches: both         # 2d needs no video; 3d has no encoder for the target frame alone
  attention: sigmoid     # or softmax
  network_per_au: false  # true is the paper's way, and costs a training for each AU
  alignment: frontal     # or similarity, which leaves a turned head turned
  frame_rate: null       # of a clip's frames; null takes the corpus's

# In training, `run` targets, `spacing` frames apart, share their convolutions. A run of 1 is clip by clip.
presets:
  demo:
    dpattnet:
      sizes: {patch: 30, widths_2d: [16, 32, 32], widths_3d: [8, 16, 16], kernel: 3, time_kernel: 3, frames: 8, code: 32}
      optimiser: adamw
      run: 2
      spacing: 4
      schedule: {epochs: 6, min_epoch_steps: 40, max_epoch_steps: 140, batch_size: 48, learning_rate: 0.0025}
  paper:
    dpattnet:
      sizes: {patch: 100, widths_2d: [32, 64, 64], widths_3d: [32, 64, 64], kernel: 5, time_kernel: 5, frames: 20, code: 60}
      optimiser: sgd
      run: 10
      spacing: 1
      schedule: {epochs: 5, min_epoch_steps: 100, max_epoch_steps: null, batch_size: 50, learning_rate: 0.001}
  smoke:
    dpattnet:
      sizes: {patch: 14, widths_2d: [4], widths_3d: [4], kernel: 3, time_kernel: 3, frames: 5, code: 4}
      optimiser: adamw
      run: 4
      spacing: 2
      schedule: {epochs: 2, min_epoch_steps: 3, max_epoch_steps: 3, batch_size: 8, learning_rate: 0.003}
