"""Reads a page image: turns it upright, lifts off seals, and says which characters are in doubt."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.characters import is_wide, plain
from ingestion.reading.pdf.geometry import Face, Fragment, Glyph, Rectangle, Transform, share_within, trimmed
from ingestion.reading.pdf.scanned_boxes import add_scanned_boxes
from ingestion.reading.pdf.seals_and_rules import Image, find_rules, lift_seals, unread_ink
from ingestion.reading.structure.vocabulary import DIGITS, HAN, UNITS

Quad = NDArray[np.float32]
Recognised = list[tuple[str, float, float]]  # a character, its confidence, and how far along the line it is

_PAGE_WIDTH = 595  # points
_THREADS = 4
_DETECTION_PIXELS = 1_500_000
_SURE, _SURE_OF_FIGURE, _NOISE = 0.8, 0.95, 0.45
_SURE_OF_MARK = 0.5  # a comma's confidence is split between its wide and narrow forms
_FIGURE = re.compile(rf"(?:\d[\d,.]*\d|[\d{''.join(DIGITS)}{''.join(UNITS)}万亿%‰])+")
_BY_CHINESE = re.compile(rf"(?<=[{HAN}])[(),;:]|[(),;](?=[{HAN}])")
_VALUE = re.compile(r"\d(?:[\d,.]*\d)?|[壹贰叁肆伍陆柒捌玖拾佰仟零]+")


@cache
def _models() -> tuple[Any, Any]:
    from rapidocr import RapidOCR

    # Lines are read side by side, one thread each: the runtime's own threads spend half their time spinning.
    settings = {
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "Det.limit_side_len": 64,
        "Rec.rec_img_shape": [3, 48, 160],
    }
    engine = RapidOCR(params=settings)
    # The engine's own pipeline drops unsure lines and hides each character's confidence.
    return engine._load_det_model(), engine._load_rec_model()


def read_image(image: Image) -> tuple[Face, bool]:
    """The page, and whether it bears a seal."""
    height, width = image.shape[:2]
    image, seals = lift_seals(image)
    quads = _detect(image)
    angle = _direction(image, quads)
    turn = Transform.upright(angle, width, height)
    upright = _turned(image, turn)
    if abs(angle) > 10:
        quads = _detect(upright)
    else:
        quads = [(quad @ np.array([turn[:2], turn[2:4]]) + turn[4:]).astype(np.float32) for quad in quads]
    scale = _PAGE_WIDTH / min(upright.shape[:2])
    to_points = turn.then(Transform(scale, 0, 0, scale))
    to_image = to_points.inverse().then(Transform(1 / width, 0, 0, 1 / height))
    face = Face(upright.shape[1] * scale, upright.shape[0] * scale, to_image, scanned=True)
    sealed = [to_points.rectangle(seal) for seal in seals]
    with ThreadPoolExecutor(min(_THREADS, os.cpu_count() or 1)) as pool:
        lines = pool.map(lambda quad: _fragments(_crop(upright, quad), quad * scale, sealed), filter(_is_level, quads))
        face.fragments = [fragment for line in lines for fragment in line]
    add_scanned_boxes(upright, scale, face)
    face.fragments += unread_ink(upright, scale, face.fragments)
    face.horizontals, face.verticals = find_rules(upright, scale, face.fragments)
    return face, bool(seals)


def _detect(image: Image) -> list[Quad]:
    scale = min(2, (_DETECTION_PIXELS / image.shape[0] / image.shape[1]) ** 0.5)
    size = max(32, round(image.shape[1] * scale)), max(32, round(image.shape[0] * scale))
    found = _models()[0](cv2.resize(image, size, interpolation=cv2.INTER_AREA)).boxes
    stretch = np.array([image.shape[1] / size[0], image.shape[0] / size[1]])
    return [] if found is None else [(quad * stretch).astype(np.float32) for quad in found]


def _sides(quad: Quad) -> tuple[float, float]:
    return float(np.linalg.norm(quad[1] - quad[0])), float(np.linalg.norm(quad[3] - quad[0]))


def _is_level(quad: Quad) -> bool:
    """A slanting line on an upright page is a watermark."""
    across, down = quad[1] - quad[0]
    width, height = _sides(quad)
    return max(width, height) < 1.5 * min(width, height) or abs(down) < 0.2 * abs(across)


def _direction(image: Image, quads: list[Quad]) -> float:
    """The angle at which the text runs, from its longest lines and which way up they read best."""
    longest = sorted(
        (quad for quad in quads if max(_sides(quad)) > 2 * min(_sides(quad))), key=lambda quad: -max(_sides(quad))
    )[:15]
    if not longest:
        return 0
    if sum(width - height for width, height in map(_sides, longest)) < 0:
        longest = [np.roll(quad, -1, axis=0) for quad in longest]
    longest = [quad for quad in longest if _sides(quad)[0] > _sides(quad)[1]]
    angle = float(np.median([np.degrees(np.arctan2(*(quad[1] - quad[0])[::-1])) for quad in longest]))
    crops = [crop[:, : 12 * crop.shape[0]] for crop in (_crop(image, quad) for quad in longest[:3])]
    upright = [sure**4 for crop in crops for _, sure, _ in _recognise(crop)]
    if len(upright) < 20 or sum(upright) < 0.97 * len(upright):
        inverted = [sure**4 for crop in crops for _, sure, _ in _recognise(np.ascontiguousarray(np.rot90(crop, 2)))]
        angle += 180 * (sum(inverted) > sum(upright))
    return angle if abs(angle - 90 * round(angle / 90)) > 0.15 else 90 * round(angle / 90)


def _turned(image: Image, turn: Transform) -> Image:
    _, _, width, height = turn.rectangle((0, 0, image.shape[1], image.shape[0]))
    matrix = np.array([[turn.a, turn.c, turn.e], [turn.b, turn.d, turn.f]], dtype=np.float64)
    return np.asarray(cv2.warpAffine(image, matrix, (round(width), round(height)), borderValue=(255, 255, 255)))


def _crop(image: Image, quad: Quad) -> Image:
    width, height = (max(2, round(side)) for side in _sides(quad))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)
    matrix = cv2.getPerspectiveTransform(np.ascontiguousarray(quad), corners)
    return np.asarray(cv2.warpPerspective(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE))


def _recognise(crop: Image) -> Recognised:
    from rapidocr.ch_ppocr_rec import TextRecInput

    result = _models()[1](TextRecInput(img=[crop], return_word_box=True))
    text, detail = result.txts[0], result.word_results[0]
    steps = iter([step for word in detail.word_cols for step in word])
    line, along = [], 0.0
    for character, sure in zip(text, detail.confs, strict=False):
        along = along if character.isspace() else min(1, (next(steps) + 0.5) / detail.line_txt_len)
        line.append((character, sure, along))
    return line


def _doubts(crop: Image, line: Recognised) -> set[int]:
    """Unsure characters, and values that a second look reads otherwise. A figure is doubted whole."""
    text = plain("".join(character for character, _, _ in line))
    doubts = {at for at, (character, sure, _) in enumerate(line) if sure < _SURE and character.isalnum()}
    stretches: list[list[re.Match[str]]] = []
    for value in _VALUE.finditer(text):
        if stretches and value.start() - stretches[-1][-1].end() <= 4:
            stretches[-1].append(value)
        else:
            stretches.append([value])
    for stretch in stretches:
        again = _second_look(crop, line[stretch[0].start()][2], line[stretch[-1].end() - 1][2])
        doubts.update(at for value in stretch if value[0] not in again for at in range(*value.span()))
    for figure in _FIGURE.finditer(text):
        places = range(*figure.span())
        if any(
            at in doubts or line[at][1] < (_SURE_OF_FIGURE if text[at].isalnum() else _SURE_OF_MARK) for at in places
        ):
            doubts.update(places)
    return doubts


def _second_look(crop: Image, start: float, end: float) -> list[str]:
    """A doubled or lost digit comes with full confidence, but seldom twice at different widths."""
    height, width = crop.shape[:2]
    part = crop[:, max(0, round(start * width - 1.2 * height)) : round(end * width + 1.2 * height)]
    text = "".join(character for character, _, _ in _recognise(np.asarray(cv2.resize(part, None, fx=1.25, fy=1))))
    return _VALUE.findall(re.sub(r"(?<=[,.]) ", "", plain(text))) + _VALUE.findall(plain(text))


def _respelled(text: str) -> str:
    """OCR cannot tell wide punctuation from narrow. Its neighbours can."""
    text = re.sub(r"(?<=\d)，(?=\d{3}(?!\d))", ",", text)
    return _BY_CHINESE.sub(lambda mark: chr(ord(mark[0]) + 0xFEE0), text)


def _fragments(crop: Image, quad: Quad, seals: list[Rectangle]) -> list[Fragment]:
    line = _recognise(crop)
    if not line or (len(line) < 3 and max(sure for _, sure, _ in line) < _NOISE):
        return []
    doubts = _doubts(crop, line)
    spelling = _respelled("".join(character for character, _, _ in line))
    line = [(character, sure, along) for character, (_, sure, along) in zip(spelling, line, strict=True)]
    height = _sides(quad)[1]
    middle, left, right = float(quad[:, 1].mean()), float(quad[[0, 3], 0].mean()), float(quad[[1, 2], 0].mean())
    centres = [left + along * (right - left) for _, _, along in line]
    wide = [
        b - a
        for a, b, (c, _, _), (d, _, _) in zip(centres, centres[1:], line, line[1:], strict=False)
        if is_wide(c) and is_wide(d)
    ]
    size = min(height, float(np.mean(sorted(wide)[: len(wide) * 4 // 5 + 1]))) if len(wide) > 3 else 0.72 * height
    top, bottom = middle - 0.58 * size, middle + 0.58 * size
    groups: list[list[Glyph]] = [[]]
    for at, ((character, _, _), centre) in enumerate(zip(line, centres, strict=True)):
        half = size / 2 if is_wide(character) else size / 3.6
        x0, x1 = max(left, centre - half), min(right, centre + half)
        if (
            character.isspace()
            and is_wide(line[at - 1][0] + "".join(c for c, _, _ in line[at + 1 : at + 2]))
            and line[at - 1][0] not in "条章节编"
        ):
            continue
        if groups[-1] and x0 - groups[-1][-1][2] > 1.2 * size:
            groups.append([])
        is_doubtful = at in doubts or any(share_within((x0, top, x1, bottom), seal) > 0.5 for seal in seals)
        groups[-1].append((character, x0, x1, ("ocr", "doubtful") if is_doubtful else ("ocr",)))
    return [Fragment(glyphs, top, bottom, size) for glyphs in map(trimmed, groups) if glyphs]
