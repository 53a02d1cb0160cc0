"""The papers' LLM methods: homoglyph normalisation, Korean deobfuscation and sanitisation."""
