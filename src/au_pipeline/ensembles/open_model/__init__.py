"""The model that ships in the package: an encoder of pixels and a network of landmarks, joined."""
