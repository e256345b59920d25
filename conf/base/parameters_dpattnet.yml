dpattnet: {}
