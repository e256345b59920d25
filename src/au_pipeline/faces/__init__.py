"""Finding, meshing and tracking faces."""

# Part of the fingerprint of stored faces: raise it with any change that moves a mesh or a track.
FINDER_VERSION = 4
