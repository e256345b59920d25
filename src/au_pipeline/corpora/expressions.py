"""One name for each expression class, however a corpus spells it."""

from au_pipeline.corpora.cell_text import fold

_SPELLINGS = {
    "angry": "anger",
    "disguest": "disgust",
    "disgusted": "disgust",
    "fearful": "fear",
    "happy": "happiness",
    "sad": "sadness",
    "surprised": "surprise",
}


def class_name(text: str) -> str:
    return _SPELLINGS.get(fold(text), fold(text))
