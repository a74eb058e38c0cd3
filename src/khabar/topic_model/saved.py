"""A model as JSON and safetensors."""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import safetensors.numpy

from khabar.analysis.documents import Analyser
from khabar.corpus.output.write import atomic_path
from khabar.embed.base import family, prefixed
from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import EncoderChoice, choose_encoder
from khabar.embed.encoder import Encoder
from khabar.embed.given import GivenVectors
from khabar.embed.named import NamedEmbedder
from khabar.embed.tfidf import Tfidf
from khabar.errors import ModelError, OutputError
from khabar.paths import user_path
from khabar.text.boilerplate import Boilerplate
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.keywords import Description, Wording
from khabar.topic_model.model import Model
from khabar.topic_model.space import Source, Space
from khabar.topic_model.subtopics import Subtopics

FORMAT = 2
SETTINGS, WEIGHTS = "model.json", "weights-{}.safetensors"


def check_model_folder(folder: Path) -> None:
    folder = user_path(folder)
    ours = {folder / SETTINGS, *folder.glob(WEIGHTS.format("*"))}
    others = [path for path in folder.glob("*") if path not in ours and not path.name.startswith(".")]
    if folder.is_file() or others or ((folder / SETTINGS).exists() and len(ours) == 1):
        raise OutputError(f"{folder} is not a khabar topic model: give --save-model a new or empty folder.")


def save_model(model: Model, folder: Path) -> None:
    """The weights are named by their content and the settings go last, so a crash leaves the old model or the new."""
    folder = user_path(folder)
    check_model_folder(folder)
    settings, weights = pack(model)
    kept = folder / WEIGHTS.format(_checksum(weights))
    for path, content in ((kept, weights), (folder / SETTINGS, settings.encode())):
        with atomic_path(path) as draft:
            draft.write_bytes(content)
    for path in set(folder.glob(WEIGHTS.format("*"))) - {kept}:
        path.unlink()


def load_model(folder: Path) -> Model:
    folder = user_path(folder)
    try:
        settings = (folder / SETTINGS).read_bytes()
        weights = {path.read_bytes() for path in folder.glob(WEIGHTS.format("*"))}
    except OSError as error:
        raise ModelError(f"{folder} is not a saved model ({error.strerror}): give the folder of one.") from error
    return unpack(settings, list(weights), str(folder))


def pack(model: Model) -> tuple[str, bytes]:
    space, subtopics, encoder = model.space, model.subtopics, model.space.encoder
    arrays: dict[str, Any] = {f"furniture.{length}": runs for length, runs in model.analyser.boilerplate.runs.items()}
    arrays |= {f"rarity.{place}": tfidf.rarity for place, tfidf in enumerate(space.tfidfs)}
    arrays |= {"subtopics.topics": subtopics.topics, "subtopics.themes": subtopics.themes}
    for level, classifier in (("topics", model.classifier), ("subtopics", subtopics.classifier)):
        arrays |= {f"{level}.{name}": weights for name, weights in vars(classifier).items()}
    if space.centres:
        arrays |= {"centre": space.centres.overall} | {f"centre.{code}": m for code, m in space.centres.means.items()}
    if model.pinned is not None:
        arrays |= {f"pins.{column.name}": column.to_numpy() for column in model.pinned}
    if isinstance(encoder, NamedEmbedder):
        arrays |= prefixed("embedder.", encoder.fitted.state())
    weights = safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    levels = model.descriptions, subtopics.descriptions, subtopics.theme_descriptions
    body = {
        "encoder": asdict(encoder) if isinstance(encoder, EncoderChoice) else None,
        "given_vectors": asdict(encoder) if isinstance(encoder, GivenVectors) else None,
        "embedder": [encoder.spec, encoder.defaults] if isinstance(encoder, NamedEmbedder) else None,
        "reads_raw_text": isinstance(encoder, NamedEmbedder) and encoder.reads_raw_text,
        "settings": model.settings,
        "languages": model.analyser.language_shares,
        "descriptions": [[asdict(description) for description in level] for level in levels],
        "vocabularies": [{"pieces": tfidf.pieces, "columns": tfidf.columns.to_list()} for tfidf in space.tfidfs],
    }
    head = {"format": FORMAT, "space": space.fingerprint, "checksum": _seal(body, weights)}
    return json.dumps(head | {"model": body}, ensure_ascii=False), weights


def unpack(settings: str | bytes, candidates: list[bytes], name: str) -> Model:
    """`candidates` are weights, of which the settings' checksum picks one."""
    try:
        saved = json.loads(settings)
        if saved["format"] > FORMAT:
            raise ModelError(f"{name} has format {saved['format']}, and this khabar reads {FORMAT}: upgrade khabar.")
        (weights,) = (content for content in candidates if _seal(saved["model"], content) == saved["checksum"])
        arrays = safetensors.numpy.load(weights)
        if saved["format"] == 1:
            model = _assemble(saved["model"] | {"reads_raw_text": True, "settings": {}}, arrays, saved["space"])
            model = replace(model, settings=_evident_settings(model))
        else:
            model = _assemble(saved["model"], arrays, saved["space"])
    except (ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise ModelError(f"{name} is damaged or was changed by hand: restore a copy, or fit it again.") from error
    if model.space.encoder is None:  # an encoder is checked when it is first used, so that opening needs no download
        model.space.check_encoder()
    return model


def _evident_settings(model: Model) -> dict[str, Any]:
    """Work out the settings that a model of format 1 shows. It kept no guide, preset or clusterer's name."""
    encoder = model.space.encoder
    settings: dict[str, Any] = {"topics": len(model.descriptions)}
    if model.pinned is None:
        settings["clusterer"] = "auto"
    if isinstance(encoder, NamedEmbedder):
        return encoder.defaults | settings | {"embedder": encoder.spec}
    if isinstance(encoder, EncoderChoice):
        spec = "auto" if encoder.languages else f"hf:{encoder.encoder.model}"
        return settings | {"embedder": spec, "precision": encoder.encoder.precision}
    is_short = any(tfidf.pieces for tfidf in model.space.tfidfs)
    if encoder is None and choose_encoder("auto", "int8", model.analyser.languages, is_short):
        return settings | {"embedder": "tfidf"}  # the default would have used an encoder here
    return settings


def _assemble(body: dict[str, Any], arrays: dict[str, Any], fingerprint: str) -> Model:
    encoder: Source | None = None
    if chosen := body["encoder"]:
        encoder = EncoderChoice(Encoder(**chosen["encoder"]), chosen["languages"] and tuple(chosen["languages"]))
    elif body["given_vectors"]:
        encoder = GivenVectors(**body["given_vectors"])
    elif named := body.get("embedder"):
        encoder = NamedEmbedder.restore(named[0], named[1], body["reads_raw_text"], family("embedder.", arrays))
    tfidfs = [
        Tfidf(pl.Series(vocabulary["columns"], dtype=pl.String), arrays[f"rarity.{place}"], vocabulary["pieces"])
        for place, vocabulary in enumerate(body["vocabularies"])
    ]
    topics, subtopics, themes = (
        [Description(found["name"], [Wording(**wording) for wording in found["wordings"]]) for found in level]
        for level in body["descriptions"]
    )
    finer = family("subtopics.", arrays)
    parents = finer.pop("topics"), finer.pop("themes")
    return Model(
        Analyser(
            Boilerplate({int(length): runs for length, runs in family("furniture.", arrays).items()}), body["languages"]
        ),
        Space(
            tfidfs,
            encoder,
            LanguageCentres(arrays["centre"], family("centre.", arrays)) if "centre" in arrays else None,
            fingerprint,
        ),
        Classifier(**family("topics.", arrays)),
        topics,
        Subtopics(Classifier(**finer), *parents, subtopics, themes),
        pl.DataFrame(pins) if (pins := family("pins.", arrays)) else None,
        settings=body["settings"],
    )


def _seal(body: dict[str, Any], weights: bytes) -> str:
    return _checksum(json.dumps(body).encode() + weights)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
