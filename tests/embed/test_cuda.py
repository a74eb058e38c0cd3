"""What khabar asks of the libraries for CUDA. The GPU is pretended: the work itself runs on the processor."""

from functools import partial

import pytest

import khabar
from khabar.embed import encoder
from khabar.embed.encoder import ENGLISH, Encoder
from khabar.embed.registry import embedder
from khabar.errors import ModelError

# Imported after khabar, which turns its telemetry off.
onnxruntime = pytest.importorskip("onnxruntime")
torch = pytest.importorskip("torch")

CUDA = "CUDAExecutionProvider"


@pytest.fixture
def onnx_gpu(monkeypatch):
    """An ONNX Runtime that offers CUDA once its libraries are loaded. It lists the providers that were asked for."""
    offered = []
    asked = []

    class Session(onnxruntime.InferenceSession):
        def __init__(self, graph, options, providers):
            asked.extend(providers)
            super().__init__(graph, options, providers=["CPUExecutionProvider"])

        def get_providers(self):
            return offered

    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: offered.append(CUDA))
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider", *offered])
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    yield asked
    encoder._load.cache_clear()


@pytest.fixture
def torch_gpu(monkeypatch):
    """A PyTorch that claims CUDA. It lists each device that a network went to, with the precisions at that time."""
    moves = []

    def to(network, device):
        moves.append((device, torch.backends.cuda.matmul.fp32_precision, torch.backends.cudnn.conv.fp32_precision))
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)  # so that the pass itself stays here
        return network

    monkeypatch.setattr("transformers.BertModel.to", to)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    return moves


def test_onnx_runtime_gets_its_libraries_loaded_and_tf32_turned_off(onnx_gpu):
    with khabar.running_on(device="cuda"):
        assert Encoder(ENGLISH, "float32").encode(["news"]).values.shape == (1, 384)
    assert onnx_gpu == [(CUDA, {"use_tf32": "0"})]


def test_a_runtime_that_falls_back_to_the_processor_is_refused(onnx_gpu, monkeypatch):
    monkeypatch.setattr(onnxruntime.InferenceSession, "get_providers", lambda session: ["CPUExecutionProvider"])
    with khabar.running_on(device="cuda"), pytest.raises(ModelError, match="could not be started: check its driver"):
        Encoder(ENGLISH).encode(["news"])


def test_pytorchs_cuda_alone_runs_its_models_without_tf32(torch_gpu, request):
    products = torch.backends.cuda.matmul
    request.addfinalizer(partial(setattr, products, "fp32_precision", products.fp32_precision))
    products.fp32_precision = "tf32"
    with khabar.running_on(device="cuda"):
        assert embedder(f"hf:{ENGLISH}?engine=torch").fit(["news"])[1].values.shape == (1, 384)
    assert torch_gpu == [("cuda", "ieee", "ieee")]
    assert products.fp32_precision == "tf32"


def test_a_pytorch_model_that_ran_on_the_processor_moves_to_the_gpu_when_asked(torch_gpu, monkeypatch):
    model = embedder(f"hf:{ENGLISH}?engine=torch")
    model.transform(["news"])
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with khabar.running_on(device="cuda"):
        model.transform(["more news"])
    assert [device for device, *_ in torch_gpu] == ["cpu", "cuda"]


@pytest.mark.parametrize(
    ("gpu", "engine", "lacking"), [("torch_gpu", "onnx", "ONNX Runtime"), ("onnx_gpu", "torch", "PyTorch")]
)
def test_a_model_whose_own_library_has_no_cuda_is_refused(request, gpu, engine, lacking):
    request.getfixturevalue(gpu)
    with khabar.running_on(device="cuda"), pytest.raises(ModelError, match=f"{lacking}, which has no CUDA"):
        embedder(f"hf:{ENGLISH}?engine={engine}").fit(["news"])
