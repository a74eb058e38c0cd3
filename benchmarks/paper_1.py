"""Paper 1's grid against a plain script that does the same work: `python paper_1.py CORPUS PEER_PYTHON [ARTICLES]`.

CORPUS has `title`, `text` and `label`. PEER_PYTHON has the packages in requirements.txt. Both sides start with no
cached vectors, and with the models on disk. Only khabar's side also cleans, runs its default, and draws a report.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODELS = [
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]


def plain(file: str) -> None:
    from bertopic import BERTopic
    from hdbscan import HDBSCAN
    from sentence_transformers import SentenceTransformer
    from sklearn import cluster, metrics
    from umap import UMAP

    texts, truth = json.loads(Path(file).read_text())
    for name in MODELS:
        model = SentenceTransformer(name, device="cpu")
        model.max_seq_length = 128
        vectors = model.encode(texts, normalize_embeddings=True)
        runs = [("hdbscan", cluster.HDBSCAN(15, 6, copy=True).fit_predict(vectors))]
        for seed in range(5):
            runs.append(("kmeans", cluster.KMeans(len(set(truth)), n_init=10, random_state=seed).fit_predict(vectors)))
            reducer = UMAP(15, 5, metric="cosine", min_dist=0, random_state=seed)
            topics = BERTopic(language="multilingual", umap_model=reducer, hdbscan_model=HDBSCAN(15, 5))
            runs.append(("bertopic", topics.fit_transform(texts, vectors)[0]))
        for method, labels in runs:
            scores = [metrics.adjusted_rand_score(truth, labels), metrics.normalized_mutual_info_score(truth, labels)]
            internal = metrics.silhouette_score, metrics.davies_bouldin_score, metrics.calinski_harabasz_score
            print(name, method, *scores, *(score(vectors, labels) for score in internal if len(set(labels)) > 1))


def timed(name: str, *command: object, **environment: str) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, env=os.environ | environment, stdout=sys.stderr)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
    print(f"{name}: {time.perf_counter() - start:.0f} s, {spent:.0f} s of CPU", flush=True)


def race(source: str, peer: str, size: str = "1000") -> None:
    from khabar.corpus.read import read_corpus
    from khabar.experiments.grid import Grid
    from khabar.experiments.study import Study

    study = Study.of_categories(read_corpus(source), "label", Grid(cleaning=1, size=int(size)))
    with tempfile.TemporaryDirectory() as folder:
        grid = Path(folder, "grid.toml")
        texts = Path(folder, "texts.json")
        texts.write_text(json.dumps([study.texts, study.truth.tolist()]))
        specs = json.dumps([f"hf:{name}?tokens=128" for name in MODELS])
        grid.write_text(f'embedders = {specs}\nclusterers = ["kmeans", "hdbscan", "bertopic"]\ncleaning = 1')
        bench = Path(sys.executable).with_name("khabar"), "bench", source, "--grid", grid, "--size", size
        timed("khabar", *bench, "--out", Path(folder, "out"), KHABAR_CACHE_DIR=folder)
        timed("plain script", peer, __file__, texts)


if __name__ == "__main__":
    (plain if len(sys.argv) == 2 else race)(*sys.argv[1:])
