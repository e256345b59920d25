"""The endings of pictures' and videos' names, as patterns."""

import re

from au_pipeline.media.kinds import PICTURE_SUFFIXES, VIDEO_SUFFIXES

PICTURE, VIDEO = (rf"(?:{'|'.join(map(re.escape, sorted(kind)))})" for kind in (PICTURE_SUFFIXES, VIDEO_SUFFIXES))
