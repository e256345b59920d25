"""Converting the face networks from TensorFlow Lite to ONNX."""
