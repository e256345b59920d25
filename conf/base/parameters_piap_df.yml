piap_df:
  loss_weights: {au: 0.6, pi: 0.2, ap: 0.2}
  joint_generator_rate: 0.1  # the generator's learning rate in stage 2, as a share of the encoder's
  use_feedback: true            # false stops at PIAP
  start_before_feedback: false  # true takes start_from's stage 3, which has not seen DF's pool
  feedback:
    estimate: loss_difference  # or gradient
    scales: all                # or au: the grade weighs only the teacher's AU loss
    reward: 1.0
    penalty: -0.1
    drop_rate: 0.05
    hidden_share: 0.05         # of coded training frames, which join the unlabelled pool
    hidden_share_without_uncoded: 0.5

# An epoch is one pass over a stage's frames, held between the schedule's least and most steps.
presets:
  demo:
    piap_df:
      encoder: {name: mobilenetv3_large_100.ra_in1k, pretrained: true}
      maps: {size: 24, generator_widths: [24, 48, 96], decoder_widths: [96, 48, 32]}
      schedules:
        generator: {epochs: 4, min_epoch_steps: 60, max_epoch_steps: 100, batch_size: 32, learning_rate: 0.01}
        identity: {epochs: 3, min_epoch_steps: 20, max_epoch_steps: 50, batch_size: 32, learning_rate: 0.001}
        joint: {epochs: 2, min_epoch_steps: 30, max_epoch_steps: 60, batch_size: 32, learning_rate: 0.002}
        encoder: {epochs: 4, min_epoch_steps: 80, max_epoch_steps: 140, batch_size: 32, learning_rate: 0.002}
        feedback: {epochs: 2, min_epoch_steps: 10, max_epoch_steps: 15, batch_size: 32, learning_rate: 0.00005}
  paper:
    piap_df:
      encoder: {name: efficientnet_b1.ft_in1k, pretrained: true}
      maps: {size: 256, generator_widths: [32, 64, 128, 256, 512], decoder_widths: [256, 128, 64, 32, 16]}
      schedules:
        generator: &paper {epochs: 12, min_epoch_steps: 100, max_epoch_steps: null, batch_size: 64, learning_rate: 0.0001}
        identity: *paper
        joint: *paper
        encoder: *paper
        feedback: {<<: *paper, learning_rate: 0.00001}
  smoke:
    piap_df:
      encoder: {name: test_resnet, pretrained: false}
      maps: {size: 16, generator_widths: [8, 16], decoder_widths: [16, 8, 8]}
      schedules:
        generator: &smoke {epochs: 2, min_epoch_steps: 3, max_epoch_steps: 3, batch_size: 8, learning_rate: 0.003}
        identity: *smoke
        joint: *smoke
        encoder: *smoke
        feedback: *smoke
