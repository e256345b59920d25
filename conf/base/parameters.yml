# Sizes and schedules: demo, paper or smoke. A value set outside `presets` wins over the preset's.
preset: demo
seed: 0
refit: false  # true also trains on all but the validation people, and makes that the model to use
start_from: null  # the folder of an earlier run, such as data/06_models/bp4d/default/piap_df
model: null       # the bundle that --pipeline=score scores

corpus:
  name: ${globals:corpus}
  source: rendered    # table, or a published corpus such as bp4d
  path: null          # the table, or the corpus's folder
  aus: null           # such as [1, 2, 12]; null takes all that are coded, and [] only a table's expressions
  classes: null       # such as [happiness, neutral]; null takes all
  present_from: 1     # the least intensity that counts as present
  cropped: false      # true uses the whole picture where no face is found
  use_landmarks: true # false takes the face mesh's even where the corpus has its own
  people_of: null     # the corpus whose subjects these are, if not its own, such as disfa
  frame_offset: 0     # added to the frame numbers of a published corpus's labels
  # For a table:
  columns: {}         # renames, such as {smile: AU12}
  first_frame: 0      # the number that it gives a video's first frame
  time_unit: null     # of events' start and end: frames, seconds or milliseconds
  sheet: null         # the worksheet, if several hold labels
  groups: null        # columns to score apart, such as [sex, age]; null takes those with few values

# People without labels: rendered, the path of a table, or CORPUS:DIR, such as afew_va:/data/AFEW-VA.
auxiliary:
  landmarks: rendered  # for the PI generator; null uses each fold's training people
  identity: rendered   # for the identity encoder and TGAN-AFFC's identity branch; likewise
  most_identities: null  # prepares only the first so many of those people
  verification: null   # pairs on which to score the identity encoder: lfw:DIR
  unlabelled: null     # more frames for DF's pool, such as disfa:DIR
  validation_share: 0.15

rendering:
  corpus: {people: 150, frames: 72, uncoded_frames: 20, expression_frames: 21, size: 224, seed: 0}
  auxiliary: {people: 120, frames: 16, uncoded_frames: 0, size: 224, seed: 0}

folds:
  count: 3
  validation_share: 0.15  # of the people whom a fold does not test
  test_people: null       # a list of people for each fold, in place of `count` random groups
  skip_missing: false     # true lets those lists name people whom this copy lacks
  own_split: true         # a corpus that comes as a training and a test set keeps them

preparation:
  workers: null     # null uses every core
  scheduler: null   # a Dask cluster to use instead, such as tcp://node1:8786
  raw_limit_gb: 8   # a larger crop store is kept as JPEG

trainer:
  device: auto     # cuda, mps or cpu
  precision: auto  # bfloat16 where the hardware has it; or float32
  devices: 1       # GPUs, or processes on the CPU, on each machine
  nodes: 1         # machines
  launcher: srun --nodes={nodes} --ntasks={nodes}  # with several, runs a command once on each
  accumulation: 1  # a device takes its share of a batch in this many parts, to need less memory
  compile: auto    # torch.compile, for long trainings on a GPU; or true or false
  weight_decay: 0.05
  checkpoint_seconds: 20
  augmentation: {mirror: true, degrees: 6, zoom: 0.06, shift: 0.03, light: 0.3, colour: 0.1}

presets:
  demo:
    crops: {size: 96, margin: 0.0}
    trainer: {folds_at_once: 3}  # on a CPU, each in a process of its own
  paper:
    crops: {size: 256, margin: 0.0}
    trainer: {folds_at_once: 1}
  smoke:
    crops: {size: 64, margin: 0.0}
    trainer: {folds_at_once: 1}
