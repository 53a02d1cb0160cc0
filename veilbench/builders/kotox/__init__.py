"""Korean neutral and toxic pairs under 17 obfuscation rules."""
