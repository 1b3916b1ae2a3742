"""Small BERT models for search, run by ONNX Runtime without PyTorch."""
