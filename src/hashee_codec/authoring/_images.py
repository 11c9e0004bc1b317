"""Fits a chart or a picture into an image block, giving up as little of it as the size allows."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pybase64

from hashee_codec import CodecError, dumps
from hashee_codec._errors import invalid, over_limit
from hashee_codec.authoring._arguments import count_argument, unreadable
from hashee_codec.authoring._blocks import image
from hashee_codec.authoring._extra import library
from hashee_codec.authoring._types import ImageBlock

# Not every format that Pillow knows: it opens some, such as EPS, by running another program.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_MOST_PIXELS_READ = 80_000_000
_MOST_PIXELS = 1920 * 1200
_LEAST_PIXELS = 480 * 360
_LONGEST_SIDE = 16_383  # WebP's limit
_FIGURE_DPI = 144
_LEAST_DPI = 60  # at which 10-point labels are 8 pixels high
_SCREEN_DPI = 100


class _Picture(NamedTuple):
    pixels: Any
    """A new RGB or RGBA image that holds what the source shows, and nothing else."""
    dpi: float
    is_photograph: bool


def image_from(
    source: object, *, alt: str | None = None, key: str | None = None, max_bytes: int = 60_000
) -> ImageBlock:
    """An image block of at most `max_bytes` as JSON, from a figure, a Pillow image, a path or bytes.

    The picture is written anew, upright and in sRGB, with none of its metadata. One that fits only when
    it is too small to read is refused.
    """
    count_argument("max_bytes", max_bytes, 1)
    library("PIL.Image", "image_from")
    figure = source if hasattr(source, "savefig") else getattr(source, "figure", None)  # of an Axes
    picture, dpi, is_photograph = _read(source if figure is None else _rendered(figure))
    area = picture.width * picture.height
    least = min(1, math.sqrt(_LEAST_PIXELS / area))
    if figure is not None or (not is_photograph and _has_background(picture)):  # and so, most likely, text
        least = max(least, _LEAST_DPI / max(_SCREEN_DPI, dpi))
    scale = min(max(least, min(1, math.sqrt(_MOST_PIXELS / area))), _LONGEST_SIDE / max(picture.size))
    sizes = []
    while True:
        for kind, data in _encodings(_scaled(picture, scale), is_photograph, last=scale <= least):
            block = image(
                url=f"data:image/{kind};base64,{pybase64.b64encode_as_string(data)}", alt=alt, key=key
            )
            sizes.append(len(dumps(block)))
            if sizes[-1] <= max_bytes:
                return block
        if scale <= least:
            advice = "crop, simplify or shrink it, raise max_bytes, or link to it with an https URL"
            raise over_limit(
                "too_large", "", "the smallest legible picture", min(sizes), max_bytes, "bytes", advice
            )
        # Bytes fall more slowly than pixels do, so this does not overshoot.
        scale = max(least, scale * min(0.9, math.sqrt(max_bytes / sizes[-1])))


def _rendered(figure: Any) -> bytes:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=_FIGURE_DPI, bbox_inches="tight")
    return drawn.getvalue()


def _has_background(picture: Any) -> bool:
    """Whether one shade fills a quarter of it, as in a chart or a screenshot."""
    return bool(max(picture.convert("L").histogram()) * 4 > picture.width * picture.height)


def _read(source: Any) -> _Picture:
    from PIL import Image, UnidentifiedImageError

    if isinstance(source, (bytes, bytearray, memoryview)):
        source = io.BytesIO(source)
    elif not isinstance(source, (str, os.PathLike, io.IOBase, Image.Image)):
        kinds = "a matplotlib figure, a Pillow image, a path or bytes"
        raise invalid("invalid_argument", "", f"expected {kinds}, not {type(source).__name__}")
    try:
        if isinstance(source, Image.Image):
            return _shown(source)
        with Image.open(source, formats=_FORMATS) as opened:
            # A phone's JPEG may hold a second picture, such as a depth map, that nobody sees.
            if opened.format != "MPO" and getattr(opened, "is_animated", False):
                raise _Unusable(
                    "it has several frames or pages; open it with Pillow and pass the one to show"
                )
            opened.draft(None, (1600, 1600))  # a large JPEG is then decoded at a fraction of its size
            return _shown(opened)
    except _Unusable as error:
        reason = str(error)
    except UnidentifiedImageError:
        reason = f"it is none of {', '.join(_FORMATS)}; convert SVG, PDF or HEIC first"
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels(None) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if isinstance(error, CodecError):
            raise
        if isinstance(error, OSError) and error.strerror:
            raise unreadable(error) from None
        reason = "it is damaged or cut short"
    raise invalid("invalid_image", "", f"this picture cannot be used: {reason}")


class _Unusable(Exception):
    """The argument says why."""


def _too_many_pixels(count: int | None) -> CodecError:
    return over_limit("too_large", "", "the picture", count, _MOST_PIXELS_READ, "pixels", "shrink it first")


def _shown(picture: Any) -> _Picture:
    from PIL import Image, ImageCms, ImageOps

    if picture.width * picture.height > _MOST_PIXELS_READ:
        raise _too_many_pixels(picture.width * picture.height)
    if picture.mode in ("I", "F") or 0 in picture.size:
        raise _Unusable("it is empty, or its values have no fixed range; scale them to 8 bits first")
    upright: Any = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I;16"):  # `convert` would clip all but the darkest greys to white
        upright = upright.convert("I").point(lambda value: value / 257).convert("L")
    alpha = upright.convert("RGBA").getchannel("A") if upright.has_transparency_data else None
    colours = (
        upright if upright.mode in ("L", "CMYK") else upright.convert("RGB" if alpha is None else "RGBA")
    )
    if profile := picture.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # a viewer, too, ignores a profile that it cannot use
            srgb = ImageCms.createProfile("sRGB")
            colours = ImageCms.profileToProfile(colours, io.BytesIO(profile), srgb, outputMode="RGB")
    # A new image has no metadata, and none of the colours that lay under wholly transparent pixels.
    clean = Image.new("RGB", upright.size)
    clean.paste(colours.convert("RGB"), mask=alpha and alpha.point(lambda value: 255 if value else 0))
    if alpha is not None and alpha.getextrema() != (255, 255):
        clean.putalpha(alpha)
    return _Picture(clean, float(picture.info.get("dpi", [0])[0]), picture.format in ("JPEG", "MPO"))


def _scaled(picture: Any, scale: float) -> Any:
    from PIL import Image

    size = [max(1, round(side * scale)) for side in picture.size]
    return picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)


def _encodings(picture: Any, is_photograph: bool, last: bool) -> Iterator[tuple[str, bytes]]:
    """The picture in files that lose more and more of it. Only at the `last` size may the loss show."""
    # A JPEG's noise makes the lossless files of a large one slow to write, and far too large.
    if not is_photograph or picture.width * picture.height <= _LEAST_PIXELS:
        yield _saved(picture, "png")
        # No palette: it would band a heat map, or give one rare point the colour of another series.
        yield _saved(picture, "webp", lossless=True)
    for quality in (90, 75, 60, 45, 30) if last else (90, 75, 60):
        yield _saved(picture, "webp", quality=quality)


def _saved(picture: Any, kind: str, **options: int) -> tuple[str, bytes]:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return kind, file.getvalue()
