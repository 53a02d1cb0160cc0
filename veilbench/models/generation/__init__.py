"""Text generation by an OpenAI-compatible endpoint or a local model, with recorded replies."""
