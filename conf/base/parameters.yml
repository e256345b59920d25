# Sizes and schedules: demo, paper or smoke. A value set outside `presets` wins over the preset's.
preset: demo
seed: 0
refit: false  # true also trains on all but the validation people, and makes that the model to use

corpus:
  name: ${globals:corpus}
  source: rendered
  path: null       # a label table, or a folder with a labels.csv
  aus: null        # such as [1, 2, 12]; null takes all that the table has
  columns: {}      # renames, such as {smile: AU12}
  first_frame: 0   # the number that the table gives a video's first frame
  present_from: 1  # the least intensity that counts as present

# People for the PI generator and the identity encoder: rendered, the path of a table, or null to use
# each fold's training people.
auxiliary:
  landmarks: rendered
  identity: rendered
  validation_share: 0.15

rendering:
  corpus: {people: 150, frames: 72, uncoded_frames: 20, size: 224, seed: 0}
  auxiliary: {people: 120, frames: 16, uncoded_frames: 0, size: 224, seed: 0}

folds:
  count: 3
  validation_share: 0.15  # of the people whom a fold does not test
  test_people: null       # a list of people for each fold, in place of `count` random groups

preparation:
  workers: null     # null uses every core
  raw_limit_gb: 8   # a larger crop store is kept as JPEG

trainer:
  device: auto  # cuda, mps or cpu
  weight_decay: 0.05
  checkpoint_seconds: 20
  augmentation: {mirror: true, degrees: 6, zoom: 0.06, shift: 0.03, light: 0.3, colour: 0.1}

presets:
  demo:
    crops: {size: 96, margin: 0.0}
    trainer: {precision: float32}  # on a CPU, small depthwise convolutions are slower in bfloat16
  paper:
    crops: {size: 256, margin: 0.0}
    trainer: {precision: auto}  # bfloat16 where the hardware has it
  smoke:
    crops: {size: 64, margin: 0.0}
    trainer: {precision: auto}
