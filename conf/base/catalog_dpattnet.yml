patch_networks_and_device:
  type: MemoryDataset
  copy_mode: assign

patch_crops:
  type: MemoryDataset
  metadata: {kedro-viz: {layer: faces}}
