# The model that ships in the package. It has no presets: these values made it.
open_model:
  photographs:
    folder: data/01_raw/photographs  # a folder for each set; see docs/model-card.md
    training_labels: labels/training.csv
    checking_labels: labels/checking.csv
    validation_share: 0.25   # of the people who are not tested; they set the thresholds
    london_test_share: 0.42  # of London's people, for the posed pairs
  examples:
    rendered_people: 2500
    stills_a_person: 4
    copies_a_photograph: 3    # each spoilt in its own way
    actions_a_photograph: 24  # for a face that is wholly at rest
  pixels:
    encoder: {name: mobilenetv3_large_100.ra_in1k, pretrained: true}
    frozen_stages: 3  # the first keep their ImageNet weights, which nearly halves the time
    schedule: {epochs: 4, min_epoch_steps: 600, max_epoch_steps: 600, batch_size: 48, learning_rate: 0.002}
    mix: {photographs: 0.25, moved: 0.42, rendered: 0.33, rare_weight: 3}
  shape:
    width: 256
    schedule: {epochs: 4, min_epoch_steps: 1000, max_epoch_steps: 1000, batch_size: 256, learning_rate: 0.003}
    mix: {photographs: 0.25, moved: 0.42, rendered: 0.33, rare_weight: 3}
  decisions:
    shape_share: 0.3      # of each logit; the rest is the pixel network's
    neutral_alarms: 0.02  # the largest share of neutral validation faces on which an AU may be on
    hold: 0.2             # in a video, how far past its threshold a probability must go for the AU to switch
  bar:
    auc: 0.8
    positives: 30
    # For left and right scores:
    mirror_move: 0.05           # the most that a side may differ, on average, from the other in a mirror
    asymmetry_correlation: 0.7  # between left minus right, and right minus left in a mirror
    right_side: 0.9             # the share of one-sided moved portraits on which the acting side scores higher
