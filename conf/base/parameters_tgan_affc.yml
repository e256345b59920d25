tgan_affc:
  head: {kind: affc, stages: 3, key_width: 64}  # kind: plain, ffc or affc
  folds_by_picture: false  # true compares with the paper, and puts the same people in training and test
  ablation_folds: null     # how many folds the ablation runs; null runs all

# view                 the share of the crop's side that the networks see
# same_person          not the paper's: repaint a picture from another expression of its person
# discriminator_steps  each steps once in so many batches
# discriminator_noise  not the paper's: the spread of noise added to what they see
presets:
  demo:
    tgan_affc:
      networks:
        size: 48
        view: 0.72
        kernel: 3
        encoder_widths: [16, 32, 48]
        inception_blocks: 0
        noise_width: 16
        embedding_blocks: 2
        decoder_widths: [96, 32, 16]
        head_width: 128
        dropout: 0.1
      head: {trains_encoder: true}
      loss_weights: {identity: 0.15, expression: 0.7, perceptual: 0.3, consistency: 6, same_person: 40, head: 1}
      window: {side: 8, stride: 4, power: 2}
      identity_people: 10
      discriminator_steps: {face: 1, expression: 1}
      discriminator_noise: 0.08
      schedule: {epochs: 8, min_epoch_steps: 500, max_epoch_steps: 500, batch_size: 8, learning_rate: 0.002}
  paper:
    tgan_affc:
      networks:
        size: 128
        view: 0.914  # 128 of 140
        kernel: 5
        encoder_widths: [32, 64, 128, 128]
        inception_blocks: 4
        noise_width: 256
        embedding_blocks: 6
        decoder_widths: [512, 256, 128, 64]
        head_width: 1024
        dropout: 0.5
      head: {trains_encoder: false}
      loss_weights: {identity: 0.2, expression: 0.8, perceptual: 1, consistency: 1, same_person: 0, head: 1}
      window: {side: 16, stride: 8, power: 2}
      identity_people: 10
      discriminator_steps: {face: 5, expression: 10}
      discriminator_noise: 0
      schedule: {epochs: 100, min_epoch_steps: 10, max_epoch_steps: null, batch_size: 32, learning_rate: 0.0001}
  smoke:
    tgan_affc:
      networks:
        size: 32
        view: 0.8
        kernel: 3
        encoder_widths: [4, 8, 8]
        inception_blocks: 1
        noise_width: 4
        embedding_blocks: 1
        decoder_widths: [8, 8, 4]
        head_width: 16
        dropout: 0.1
      head: {trains_encoder: true}
      loss_weights: {identity: 0.2, expression: 0.8, perceptual: 1, consistency: 1, same_person: 1, head: 1}
      window: {side: 8, stride: 4, power: 2}
      identity_people: 3
      discriminator_steps: {face: 1, expression: 2}
      discriminator_noise: 0.05
      schedule: {epochs: 2, min_epoch_steps: 3, max_epoch_steps: 3, batch_size: 4, learning_rate: 0.003}
