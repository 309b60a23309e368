"""Model folders, ONNX Runtime and threads: what every trained model runs on."""
