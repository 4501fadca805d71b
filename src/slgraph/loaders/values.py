"""Numbers and yes/no values as people and spreadsheets write them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from slgraph.core.arrays import Floats
from slgraph.core.errors import InputError

MISSING = ("", "-", ".", "?", "na", "n/a", "n.a.", "nan", "nd", "n.d.", "null", "none", "#n/a", "#div/0!", "#num!")
YES = ("1", "1.0", "true", "t", "yes", "y", "hit", "x", "+")
NO = ("0", "0.0", "false", "f", "no", "n")
MINUS = "[\u2212\u2013]"
NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)"
COMMA_GROUPS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+"
POINT_GROUPS = r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+"


def looks_numeric(cells: Sequence[str]) -> bool:
    text = pd.Series(cells, dtype="str").str.lower()
    text = text[~text.isin(MISSING)].str.replace(MINUS, "-", regex=True).str.replace("[,.' \u00a0%]", "", regex=True)
    # Accountants' negatives are refused when parsed, which is safer than passing the column over as text.
    text = text.str.strip("()-")
    return bool(len(text) and text.str.fullmatch(NUMBER).mean() > 0.8)


def parse_numbers(path: Path, cells: pd.Series, decimal: str | None = None) -> Floats:
    """Floats, with NaN for missing values. `cells` is indexed by line number."""
    if decimal is None:
        try:
            plain = pa.array(cells.mask(cells == ""), from_pandas=True)
            return np.array(pc.cast(plain, pa.float64()).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            pass
    text = cells.str.lower().str.replace(MINUS, "-", regex=True).str.replace("[' \u00a0\u202f]", "", regex=True)
    text = text.mask(text.isin(MISSING), "nan")
    if (decimal or _decimal_mark(path, text)) == ",":
        grouped = text.str.fullmatch(POINT_GROUPS + r"(?:,\d+)?")
        text = text.mask(grouped, text.str.replace(".", "")).str.replace(",", ".")
    else:
        text = text.mask(text.str.fullmatch(COMMA_GROUPS + r"(?:\.\d+)?"), text.str.replace(",", ""))
    percent = text.str.endswith("%").to_numpy()
    text = text.str.removesuffix("%")
    _refuse(path, cells, ~text.str.fullmatch(NUMBER + "|nan"), "is not a number: correct it or leave it empty")
    values = pc.cast(pa.array(text.str.removeprefix("+")), pa.float64()).to_numpy(zero_copy_only=False)
    return np.asarray(np.where(percent, values / 100, values))


def parse_flags(path: Path, cells: pd.Series) -> Floats:
    """1 for yes, 0 for no, NaN for missing."""
    text = cells.str.lower()
    _refuse(path, cells, ~text.isin(YES + NO + MISSING), "is neither yes nor no: write 1 or 0")
    return np.select([text.isin(YES), text.isin(NO)], [1.0, 0.0], np.nan)


def _decimal_mark(path: Path, text: pd.Series) -> str:
    commas = text[text.str.contains(",", regex=False)]
    if commas.empty or commas.str.contains(r",.*[.,]").any():
        return "."
    if not commas.str.fullmatch(COMMA_GROUPS).all():
        return ","
    if not text.str.contains(".", regex=False).any():
        cure = "may hold a decimal or a thousands comma: give the option decimal=, or decimal=."
        _refuse(path, commas, np.ones(len(commas), bool), cure.removesuffix("."))
    return "."


def _refuse(path: Path, cells: pd.Series, bad: pd.Series, complaint: str) -> None:
    wrong = cells[np.asarray(bad)]
    if len(wrong):
        raise InputError(f"{path}, line {wrong.index[0]}: '{wrong.iloc[0][:60]}' {complaint}.")
