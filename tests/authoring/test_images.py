import base64
import io
import random

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageCms, ImageStat, PngImagePlugin

import hashee_codec as hc
from hashee_codec import authoring as ui


def saved(picture, kind="png", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def fitted(source, **options):
    block = ui.image_from(source, alt="A", **options)
    hc.validate(ui.result_card(blocks=[block]), strict=True)
    assert len(hc.dumps(block)) <= options.get("max_bytes", 60_000)
    head, _, data = block["url"].partition(";base64,")
    picture = Image.open(io.BytesIO(base64.b64decode(data)))
    assert head == f"data:{Image.MIME[picture.format]}"
    return picture


def noise(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(1).randbytes(width * height * 3))


def mean_error(found, original):
    original = original.convert("RGB").resize(found.size, Image.Resampling.LANCZOS)
    return max(ImageStat.Stat(ImageChops.difference(found.convert("RGB"), original)).mean)


def test_what_fits_keeps_every_pixel(tmp_path):
    picture = noise(40, 30)
    picture.save(tmp_path / "a.png")
    for source in (
        picture,
        saved(picture, "bmp"),
        io.BytesIO(saved(picture)),
        tmp_path / "a.png",
        f"{tmp_path}/a.png",
    ):
        assert fitted(source).tobytes() == picture.tobytes()


@pytest.mark.parametrize("kind", ["lines", "scatter", "heat map"])
def test_a_chart_fits_with_its_labels_legible(kind):
    figure = pytest.importorskip("matplotlib.figure").Figure(figsize=(8, 5))
    axes, numbers = figure.subplots(), np.random.default_rng(1).normal
    if kind == "lines":
        axes.plot(numbers(size=(500, 5)).cumsum(0))
    elif kind == "scatter":
        axes.scatter(*numbers(size=(2, 2000)), c=numbers(size=2000), alpha=0.6)
    else:
        figure.colorbar(axes.imshow(numbers(size=(40, 60))))
    file = io.BytesIO()
    figure.savefig(file, dpi=144, bbox_inches="tight")
    assert len(file.getvalue()) > 65_536 or kind == "heat map"
    found, drawn = fitted(axes), Image.open(file)
    assert found.width / drawn.width * 144 >= 72
    assert mean_error(found, drawn) < 6


def test_a_large_photograph_is_shrunk():
    photo = noise(40, 30).resize((2000, 1500), Image.Resampling.BICUBIC)
    found = fitted(saved(photo, "jpeg"))
    assert 480 <= found.width < 1600
    assert found.width / found.height == pytest.approx(4 / 3, abs=0.01)
    assert mean_error(found, photo) < 10


def test_a_chart_file_is_shrunk_no_further_than_60_dpi():
    page = Image.new("RGB", (1000, 600), "white")
    page.paste(noise(1000, 300))
    with pytest.raises(hc.LimitError) as caught:
        ui.image_from(page, alt="A", max_bytes=1000)
    least = 1000 + caught.value.excess
    assert fitted(page, max_bytes=least).width == 600
    assert 480 < fitted(saved(page, dpi=(200, 200)), max_bytes=least - 1).width < 600


def test_what_fits_only_when_illegible_is_refused():
    with pytest.raises(hc.LimitError, match="smallest legible") as caught:
        ui.image_from(noise(500, 400), max_bytes=5000)
    assert (caught.value.code, caught.value.limit) == ("too_large", 5000)


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp"])
def test_metadata_is_removed_and_the_picture_stood_upright(kind):
    exif, words = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x010F] = 6, "secret"
    exif.get_ifd(0x8825)[2] = (59.0, 54.0, 0.0)  # a GPS latitude
    words.add_text("Author", "secret")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = saved(noise(40, 20), kind, exif=exif, pnginfo=words, xmp=b"secret", icc_profile=profile)
    opened = Image.open(io.BytesIO(data))
    for source in (data, opened):
        found = fitted(source)
        assert (found.size, found.info, dict(found.getexif())) == ((20, 40), {}, {})
    assert (opened.size, opened.getexif()[0x0112]) == ((40, 20), 6)


def test_transparency_is_kept_but_not_what_it_hid():
    picture = Image.new("RGBA", (2, 1), (9, 9, 9, 0))
    picture.putpixel((1, 0), (1, 2, 3, 128))
    assert fitted(picture).tobytes() == bytes([0, 0, 0, 0, 1, 2, 3, 128])


@pytest.mark.parametrize(
    ("mode", "value", "grey"),
    [
        ("1", 1, 255),
        ("L", 99, 99),
        ("LA", (99, 255), 99),
        ("I;16", 257 * 99, 99),
        ("CMYK", (0, 0, 0, 156), 99),
    ],
)
def test_other_modes_keep_their_shade(mode, value, grey):
    assert fitted(saved(Image.new(mode, (2, 2), value), "tiff")).getpixel((0, 0)) == (grey,) * 3


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (b"<svg/>", "invalid_image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "invalid_image"),
        (saved(noise(40, 30))[:200], "invalid_image"),
        (saved(noise(4, 4), "gif", save_all=True, append_images=[Image.new("RGB", (4, 4))]), "invalid_image"),
        (saved(noise(8, 8), "avif").replace(b"av01", b"none"), "invalid_image"),
        (Image.new("F", (1, 1)), "invalid_image"),
        (Image.new("RGB", (0, 0)), "invalid_image"),
        (b"BM" + bytes(8) + np.array([54, 40, 9000, 9000, 0x180001] + [0] * 6, "<u4").tobytes(), "too_large"),
        (
            b"BM" + bytes(8) + np.array([54, 40, 60000, 60000, 0x180001] + [0] * 6, "<u4").tobytes(),
            "too_large",
        ),
        ("absent.png", "io_error"),
        (None, "invalid_argument"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_picture_is_refused(source, code):
    with pytest.raises(hc.ValidationError) as caught:
        ui.image_from(source)
    assert caught.value.code == code
