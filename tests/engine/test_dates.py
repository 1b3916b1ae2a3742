from datetime import date

import pytest

from engine.dates import first_day, is_before, last_day
from engine.sources.readers.dates import loose_date


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2024", "2024"),
        ("2024年", "2024"),
        ("2024/3", "2024-03"),
        ("2024年3月", "2024-03"),
        ("February 2024", "2024-02"),
        ("1 January 2024", "2024-01-01"),
        ("Tue, 28 Dec 2021 10:00:00 GMT", "2021-12-28"),
        ("2024年3月5日", "2024-03-05"),
        ("2024-03-05T10:00:00Z", "2024-03-05"),
        ("2024-13", None),
        ("0000", None),
        ("soon", None),
    ],
)
def test_a_date_is_read_as_exactly_as_it_is_written(written, read):
    assert loose_date(written) == read


def test_a_year_or_a_month_spans_all_of_its_days():
    assert (first_day("2024"), last_day("2024")) == (date(2024, 1, 1), date(2024, 12, 31))
    assert (first_day("2024-02"), last_day("2024-02")) == (date(2024, 2, 1), date(2024, 2, 29))
    assert is_before("2023", "2024-01-01")
    assert not is_before("2024", "2024-06-01")
    assert not is_before("2024-06-01", "2024")
