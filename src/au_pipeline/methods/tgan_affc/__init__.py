"""TGAN-AFFC: expression recognition through a GAN with a face branch and an expression branch."""
