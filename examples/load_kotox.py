"""Print a few rows of kotox's `hard` config, from a release folder or a Hub repository."""

import sys

from datasets import load_dataset

hard = load_dataset(sys.argv[1], "hard")
print(hard)
for row in hard["test"].take(3):
    print(f"\nrules {row['rules']}")
    for side in ("neutral", "toxic"):
        print(f"  {row[side]}\n  {row[f'{side}_obfuscated']}")
