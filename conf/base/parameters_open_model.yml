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
    last_stage: 5     # the rest of the encoder is cut off
    schedule: {epochs: 4, min_epoch_steps: 750, max_epoch_steps: 750, batch_size: 48, learning_rate: 0.002}
    mix: {photographs: 0.25, moved: 0.42, rendered: 0.33, rare_weight: 3}
    twin_weight: 0.2  # of the loss on the gap between two views of one photograph
  shape:
    width: 256
    schedule: {epochs: 4, min_epoch_steps: 1000, max_epoch_steps: 1000, batch_size: 256, learning_rate: 0.003}
    mix: {photographs: 0.25, moved: 0.42, rendered: 0.33, rare_weight: 3}
    twin_weight: 0.5
  decisions:
    shape_share: 0.3         # of each logit; the rest is the pixel network's
    sharpness: 2             # scales each AU's logit about its threshold, as the twin loss flattens them
    # Shares of the validation photographs that lack an output, but on which it may be on:
    neutral_alarms: 0.02     # of the neutral ones, for any AU
    rare_alarms: 0.02        # of all, for an AU with too few positives to tune on
    expression_alarms: 0.01  # the same for an expression
    # In a video:
    hold: 0.2                # how far past its threshold a probability must go for the AU to switch
    settling_seconds: 0.2    # the time over which its small moves are averaged
  bar:
    auc: 0.8
    positives: 30
    recall: 0.25  # an output that ranks faces well but is hardly ever on is of no use
    # For left and right scores:
    mirror_move: 0.05           # the most that a side may differ, on average, from the other in a mirror
    asymmetry_correlation: 0.7  # between left minus right, and right minus left in a mirror
    right_side: 0.9             # the share of one-sided moved portraits on which the acting side scores higher
