"""Scripts that record this repository's corpus and format samples. They are not distributed."""
