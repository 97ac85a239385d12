"""ONNX graphs that are made from a model's published weights."""
