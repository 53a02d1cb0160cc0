"""The only code that imports torch, transformers, peft, detoxify or openai."""
