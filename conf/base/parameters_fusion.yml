fusion: {}
