"""Events as an ELAN annotation file (EAF 3.0): a tier for each face and AU, linked to the video."""

import mimetypes
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from au_pipeline import __version__

if TYPE_CHECKING:
    import pandas as pd

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_TYPE = "event"


def elan_document(events: "pd.DataFrame", video: Path, folder: Path) -> bytes:
    """The file for one video's events, to be kept in ``folder``."""
    document = Element(
        "ANNOTATION_DOCUMENT",
        {_SCHEMA: "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"},
        AUTHOR=f"AU Pipeline {__version__}",
        DATE=datetime.now(UTC).isoformat(timespec="seconds"),
        FORMAT="3.0",
        VERSION="3.0",
    )
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=video.absolute().as_uri(),
        RELATIVE_MEDIA_URL="./" + quote(os.fsencode(Path(os.path.relpath(video, folder)).as_posix())),
        MIME_TYPE=mimetypes.guess_type(video.name)[0] or "video/*",
    )
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(events))
    _add_tiers(document, events.reset_index(drop=True))
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=_TYPE, TIME_ALIGNABLE="true", GRAPHIC_REFERENCES="false")
    indent(document)
    return tostring(document, "UTF-8", xml_declaration=True)


def _add_tiers(document: Element, events: "pd.DataFrame") -> None:
    order = SubElement(document, "TIME_ORDER")
    edges = [(time, number, edge) for edge in ("onset", "offset") for number, time in events[edge].items()]
    slots = {}
    for place, (time, number, edge) in enumerate(sorted(edges), 1):
        slots[number, edge] = f"ts{place}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{place}", TIME_VALUE=str(round(1000 * time)))
    for (face, event), rows in events.groupby(["face_id", "event"]):
        names = {"TIER_ID": f"face {face} {event}", "PARTICIPANT": f"face {face}", "LINGUISTIC_TYPE_REF": _TYPE}
        tier = SubElement(document, "TIER", names)
        for number in rows.index:
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{number + 1}",
                TIME_SLOT_REF1=slots[number, "onset"],
                TIME_SLOT_REF2=slots[number, "offset"],
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = event
