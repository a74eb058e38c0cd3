import os
import socket
from dataclasses import replace
from functools import partial

import polars as pl
import pytest

import khabar
from khabar import KhabarError
from khabar.analysis import documents
from khabar.analysis.documents import Documents
from khabar.digests import windows
from khabar.errors import InputError, ModelError
from khabar.parallel import map_chunks
from khabar.parallel.choice import Hardware, choosing, chosen
from khabar.parallel.hardware import onnx_has_cuda, torch_has_cuda

# Ray reads these on import. The second makes it take 127.0.0.1 as this machine's address.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@pytest.fixture(scope="module")
def cluster():
    """Two nodes on loopback."""
    with pytest.MonkeyPatch.context() as patch:
        from ray.cluster_utils import Cluster

        # Even with the dashboard and statistics off, this server would ask cloud metadata addresses where it runs.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *arguments, **options: None)
        node = {
            "num_cpus": 1,
            "node_ip_address": "127.0.0.1",
            "object_store_memory": 200 * 2**20,
            "include_dashboard": False,
        }
        with pytest.MonkeyPatch.context() as as_on_another_machine:
            as_on_another_machine.delenv("ORT_DISABLE_TELEMETRY", raising=False)
            nodes = Cluster(initialize_head=True, head_node_args=node)
            nodes.add_node(**node)
        with khabar.running_on(ray=nodes.address):
            import ray

            yield ray
        nodes.shutdown()


def test_cuda_that_cannot_be_had_is_an_error(english):
    if onnx_has_cuda() or torch_has_cuda():
        pytest.skip("CUDA is at hand")
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        khabar.topics(english, device="cuda")


def test_an_unknown_device_is_an_error(english):
    with pytest.raises(InputError, match="Unknown device 'tpu'"):
        khabar.stories(english, device="tpu")


def test_an_inner_block_keeps_what_it_leaves_out_and_ends_with_the_outer_choice():
    with choosing(Hardware("never-dialled", "cuda")):
        with khabar.running_on(device="cpu"):
            assert chosen() == Hardware("never-dialled", "cpu")
        assert chosen() == Hardware("never-dialled", "cuda")
    assert chosen() == Hardware()


def test_a_cluster_that_does_not_answer_is_an_error(english):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(KhabarError, match="No Ray cluster"):
            khabar.topics(english, ray=f"127.0.0.1:{closed.getsockname()[1]}")


def test_two_nodes_give_the_local_digest(request, english, monkeypatch):
    from khabar.corpus import sample

    monkeypatch.setattr(sample, "SAMPLE_SIZE", 50)
    monkeypatch.setattr(documents, "CHUNK_ROWS", 10)
    monkeypatch.setattr(documents, "TOKENISED_ROWS", 20)
    monkeypatch.setattr(windows, "TUNING", replace(windows.TUNING, window_rows=60))
    inputs = english[:60], english[:60].drop("text"), english  # the last has two windows
    local = [khabar.digest(articles) for articles in inputs]
    assert len(request.getfixturevalue("cluster").nodes()) == 2
    for articles, expected in zip(inputs, local, strict=True):
        spread = khabar.digest(articles)
        assert spread.articles.equals(expected.articles)
        assert spread.stories.equals(expected.stories)


def test_a_killed_worker_loses_nothing(cluster, english, tmp_path):
    def dying(assign, marker, chunk):
        if chunk["key"][0] == 30 and not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), 9)
        return assign(Documents(chunk))

    model = khabar.topics(english).model
    articles = english.with_row_index("key")
    parts = map_chunks(partial(dying, model.assign, tmp_path / "died"), list(articles.iter_slices(15)), "Placing")
    assert (tmp_path / "died").exists()
    assert pl.concat(parts).equals(model.assign(Documents(articles)))


def test_a_workers_error_keeps_its_message(cluster):
    def failing(chunk):
        raise ModelError("The model cannot be had.")

    with pytest.raises(ModelError, match=r"^The model cannot be had\.$"):
        map_chunks(failing, [[1]], "Failing")


def test_a_worker_has_onnx_runtimes_telemetry_off(cluster):
    assert map_chunks(lambda chunk: os.getenv("ORT_DISABLE_TELEMETRY"), [[1]], "Asking") == ["1"]


def test_a_worker_does_its_chunk_itself(cluster):
    assert map_chunks(lambda chunk: chosen(), [[1]], "Asking") == [Hardware(ray=None, device="cpu")]
