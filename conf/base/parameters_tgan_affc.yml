tgan_affc: {}
