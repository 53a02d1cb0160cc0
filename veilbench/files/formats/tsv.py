"""Tab-separated values."""

from veilbench.files.formats.csv import Csv


class Tsv(Csv):
    name = "tsv"
    delimiters = "\t"


FORMAT = Tsv()
