"""One ONNX graph, ready to call."""

from collections.abc import Callable, Sequence
from typing import Any

import onnxruntime
from numpy.typing import NDArray

Array = NDArray[Any]
Graph = Callable[..., Sequence[Array]]
"""Takes arrays by name and returns its outputs in order. Training wraps torch modules to match."""


def load_graph(source: str | bytes) -> Graph:
    """Load a graph that runs on the calling thread.

    Callers give each core its own window, which scales better than splitting matrix products, and keeps
    results the same for any thread count.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It keeps a plan for every input shape.
    options.enable_cpu_mem_arena = False  # It keeps the peak of the longest text for good.
    # Without VNNI, x86 products of signed int8 weights saturate; there, this switches to exact ones.
    options.add_session_config_entry("session.x64quantprecision", "1")
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    used = [node.name for node in session.get_inputs()]
    outputs = [node.name for node in session.get_outputs()]
    return lambda **inputs: session.run(outputs, {name: inputs[name] for name in used})
