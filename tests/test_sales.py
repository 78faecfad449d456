"""`read_sales` gives one table however the file was saved, and never guesses silently."""

import re
import unicodedata
import zipfile
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import add_history, read_sales
from helpers.files import tables
from helpers.files.sales import SalesNote
from helpers.files.tables import TableError
from helpers.files.typed_numbers import read_number

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = """date,store,product,units,price,note
2024-01-12,007,Crème brûlée,12,1.5,ok
2024-01-13,007,Crème brûlée,1250,1.5,
2024-01-12,NA,0042,3.5,2.25,"big, round"
2024-01-13,NA,0042,0,2.25,NA
"""
EUROPEAN = """date;store;product;units;price;note
12.01.2024;007;Crème brûlée;12;1,5;ok
13.01.2024;007;Crème brûlée;1.250;1,5;
12.01.2024;NA;0042;3,5;2,25;big, round
13.01.2024;NA;0042;0;2,25;NA
"""
TABLE = pd.DataFrame(
    {
        "date": pd.to_datetime(["2024-01-12", "2024-01-13"] * 2).as_unit("ns"),
        "store": ["007", "007", "NA", "NA"],
        "product": ["Crème brûlée", "Crème brûlée", "0042", "0042"],
        "units": [12, 1250, 3.5, 0],
        "price": [1.5, 1.5, 2.25, 2.25],
        "note": ["ok", np.nan, "big, round", "NA"],
    }
)
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(content, saved_as="utf-8", **options):
        path = tmp_path / "sales.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(saved_as))
        return read_sales(path, **{"min_days": 0, **options})

    return read


@pytest.fixture
def read_book(tmp_path):
    def read_book(sheets, **options):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "sales.xlsx")
        return read_sales(tmp_path / "sales.xlsx", min_days=0, **options)

    return read_book


def series(dates=None, units=None, separator=";"):
    """One store's sales of one product."""
    dates = dates or [str(date(2024, 1, 1) + timedelta(day)) for day in range(len(units))]
    rows = [("date", "store", "product", "units")]
    rows += [(day, "A", "bun", sold) for day, sold in zip(dates, units or ["1"] * len(dates), strict=True)]
    return "".join(separator.join(row) + "\n" for row in rows)


def refused(*parts):
    return pytest.raises(TableError, match="(?s)" + ".*".join(map(re.escape, parts)))


def noted(*parts):
    return pytest.warns(SalesNote, match="(?s)" + ".*".join(map(re.escape, parts)))


SAME = {
    "clean": CLEAN,
    "european": EUROPEAN,
    "tabs": EUROPEAN.replace(";", "\t"),
    "pipes": EUROPEAN.replace(";", "|"),
    "spaced thousands": EUROPEAN.replace("1.250", "1\u202f250"),
    "thousands commas": CLEAN.replace("1250", '"1,250"'),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "header case and spaces": " Date ,STORE, Product,Units\u00a0,Price ,NOTE\n" + BODY,
    "title": "Sales, January\nExported on,2024-02-01\n\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("ok\n", "ok\n\n   \n,,,,,\n,,,,,,,,\n") + "\n\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "separator after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "space after separators": re.sub(",(?! )", ", ", CLEAN),
    "accents apart": CLEAN.replace("Crème", unicodedata.normalize("NFD", "Crème"), 1),
}


@pytest.mark.parametrize("name", SAME)
def test_however_it_is_laid_out(read, name):
    pd.testing.assert_frame_equal(read(SAME[name]), TABLE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_byte_order_marks(read, encoding):
    pd.testing.assert_frame_equal(read("\ufeff" + EUROPEAN, encoding), TABLE)


WESTERN = [
    "Crème brûlée",
    "Brötchen",
    "España",
    "São João",
    "Åsa Øre",
    "Café €",
    "L’œuf",
    "£5",
    "è",
    "ÄÖÜ",
    "Þór",
]


@pytest.mark.parametrize("rows", [1, 3, 300])
def test_small_western_european_files(read, rows):
    for name in WESTERN:
        content = series(units=["1"] * rows).replace("bun", name)
        assert set(read(content)["product"]) == {name}
        with noted("cp1252", "cp1251"):
            assert set(read(content, "cp1252")["product"]) == {name}


@pytest.mark.parametrize("name", ["d1e빵", "R℃", "−4", "👨 ✅", "Éл"])
def test_odd_looking_utf_8_is_still_utf_8(read, name):
    assert read(series(units=["1"]).replace("bun", name))["product"][0] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Хлеб", "windows-1251"), ("Łódź", "cp1250"), ("Łódź", "utf-8-sig"), ("食パン", "cp932")],
)
def test_other_encodings_by_name(read, name, encoding):
    content = series(units=["1"]).replace("bun", name)
    assert read(content)["product"][0] == read(content, encoding, encoding=encoding)["product"][0] == name


def test_other_column_names(read):
    content = "Day,Shop,SKU,Qty,Price,Note\n" + BODY
    with refused("'Day', 'Shop', 'SKU', 'Qty'", "date=..., units=..."):
        read(content)
    with refused("no 'branch'", "store=..."):
        read(content, date="day", units="qty", store="Branch")
    pd.testing.assert_frame_equal(read(content, date="day", store="Shop", product="sku ", units="QTY"), TABLE)


def test_columns_of_one_name(read):
    sales = read("date,store,product,qty,units,x,x,\n2024-01-01,A,bun,3,kg,a,b,c\n", units="qty")
    assert sales.iloc[0, 3:].to_dict() == {"units": 3, "units_5": "kg", "x": "a", "x_7": "b", "column_8": "c"}
    with refused("more than one column 'units'"):
        read("date,units,Units\n2024-01-01,1,2\n")
    with refused("can't be both"):
        read(CLEAN, store="product")


def test_one_store_and_one_product(read):
    content = "date,units\n2024-01-01,4\n"
    with noted("no store column", "no product column"):
        sales = read(content)
    assert sales.iloc[0, 1:].tolist() == ["all", "all", 4]
    pd.testing.assert_frame_equal(read(content, store=None, product=None), sales)


def test_other_columns_are_numbers_only_where_nothing_is_lost(read):
    sales = read(
        "date,store,product,units,zip,rain,ean,size\n"
        "2024-01-01,A,bun,1,01067,n/a,12345678901234567,5\n2024-01-02,A,bun,1,80331,2.5,1,large\n"
    )
    assert sales["zip"].tolist() == ["01067", "80331"]
    assert sales["rain"].fillna(-1).tolist() == [-1, 2.5]
    assert (sales["ean"][0], sales["size"][0]) == ("12345678901234567", "5")


SPELLINGS = [
    *["%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%d-%m-%Y", "%d. %m. %Y"],
    *["%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%a %d/%m/%Y", "%d%b%Y"],
    *["%Y-%m-%d 00:00:00", "%Y-%m-%dT23:30:00-05:00", "%Y-%m-%dT00:00:00.000Z", "%m/%d/%Y 11:59 PM"],
    *[
        "%d/%m/%Y 10:00 CET",
        "%d/%m/%Y %a",
        "%d.%m.%Y (%A)",
        "%Y-%m-%d 10:00:00 EST",
        "%a %b %d 10:00:00 CET %Y",
    ],
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_of_dates(read, spelling):
    days = pd.date_range("2023-12-25", "2024-02-05")
    assert read(series(days.strftime(spelling).tolist()))["date"].tolist() == days.tolist()


def test_spreadsheet_day_numbers(read):
    assert read(series(["45322", "45323,75"]))["date"].astype(str).tolist() == ["2024-01-31", "2024-02-01"]


def test_dates_that_read_both_ways(read):
    content = series(["01/01/2024", "02/01/2024"])
    with refused("row 3 ('02/01/2024')", "day-first and month-first", "dayfirst="):
        read(content)
    assert read(content, dayfirst=True)["date"][1] == pd.Timestamp("2024-01-02")
    assert read(content, dayfirst=False, missing_days="unknown")["date"][1] == pd.Timestamp("2024-02-01")
    with refused("row 2 ('13/01/2024') has the day first", "row 3 ('01/14/2024') has the month first"):
        read(series(["13/01/2024", "01/14/2024"]))
    with refused("row 2 ('13/01/2024') is not a date"):
        read(series(["13/01/2024"]), dayfirst=False)


@pytest.mark.parametrize("after", [" 10:00 CET", " Tue", " 00:00:00 GMT+1", " 9:00 AM UTC-5", " 10:00 ACWST"])
def test_letters_after_a_date_do_not_put_its_month_first(read, after):
    content = series([f"02/01/2024{after}"])
    assert read(content, dayfirst=True)["date"][0] == pd.Timestamp("2024-01-02")
    with refused("day-first and month-first"):
        read(content)


def test_two_digit_years_in_front_are_not_taken_for_days(read):
    content = series(["24-01-14", "24-01-15"])
    with refused("row 2", "date_format="):
        read(content)
    assert read(content, date_format="%y-%m-%d")["date"][1] == pd.Timestamp("2024-01-15")


def test_dates_that_a_spreadsheet_half_converted(read):
    with refused("row 2 ('2024-11-01')", "swapped", "row 4 ('13/01/2024')"):
        read(series(["2024-11-01", "2024-12-01", "13/01/2024", "14/01/2024"]))
    assert read(series(["2024-01-11", "2024-01-12", "13/01/2024"]))["date"].dt.day.tolist() == [11, 12, 13]


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-30",
        "Jan 2024",
        "31 January",
        "Monday",
        "2024",
        "0001-01-01",
        "-3.01.2024",
        "now",
        "2024-01-02 Monthly",
    ],
)
def test_what_is_not_a_date(read, text):
    content = series(["2024-01-01", text])
    with refused("row 3", repr(text), "skip_rows=[3]"):
        read(content)
    assert len(read(content, skip_rows=[3])) == 1


NUMBERS = {"1,234.5": 1234.5, "1.234,5": 1234.5, "1'234.5": 1234.5, "1 234": 1234, "1.234.567": 1234567}
NUMBERS |= {"1,23,456": 123456, "0,125": 0.125, ".5": 0.5, "+3": 3, "1.2E+03": 1200, "1,2e3": 1200}
NUMBERS |= {"−4": -4, "(4)": -4, "4-": -4, "１２．５": 12.5}


def test_spellings_of_numbers(read):
    assert read(series(units=list(NUMBERS)), returns="keep")["units"].tolist() == list(NUMBERS.values())


def test_numbers_that_read_both_ways(read):
    content = series(units=["7", "1.234"])
    with refused("row 3", "could be 1.234 or 1234", "decimal="):
        read(content)
    assert (read(content, decimal=",")["units"][1], read(content, decimal=".")["units"][1]) == (1234, 1.234)
    with noted("row 3", "decimal=", "read as 1234"):
        assert read(series(units=["7", '"1,234"'], separator=","))["units"][1] == 1234
    with noted("row 2", "read as 1234"):
        assert read("date;store;product;units;price\n2024-01-01;A;bun;1.234;2,50\n")["units"][0] == 1234
    with noted("price", "left as text"):
        assert read("date;store;product;units;price\n2024-01-01;A;bun;1;1.234\n")["price"][0] == "1.234"


@pytest.mark.parametrize(
    "text", ["closed", "", "n/a", "NaN", "inf", "1e999", "12 kg", "1,2,3", "1 2", "3.-", "-", "TRUE"]
)
def test_text_among_the_units(read, text):
    content = "Title\n\n" + series(units=["5", text]).replace("5\n", "5\n\n")
    with refused("row 6", "not a number", "unreadable_units="):
        read(content)
    assert read(content, unreadable_units="drop")["units"].tolist() == [5]
    assert read(content, unreadable_units="zero")["units"].tolist() == [5, 0]


@pytest.mark.parametrize(
    "row",
    [
        "Total,,,1265.5,,",
        ",,Grand total,1265.5",
        "Summe,,,1265.5,,",
        "2024-01-12,TOTAL,0042,3.5,,",
        "2024-01-13,007 Total,,1250,,",
        "2024-01-13,007,All products,1250,,",
        "2024-01-13,007,Day total,1250,,",
        "2024-01-13,007,Total sales,1250,,",
    ],
)
def test_totals_rows(read, row):
    with refused("row 6", "totals row", "totals='drop'"):
        read(CLEAN + row)
    pd.testing.assert_frame_equal(read(CLEAN + row, totals="drop"), TABLE)


def test_a_total_that_is_more_than_the_sum_is_never_dropped_in_silence(read):
    content = CLEAN + "2024-01-13,TOTAL,0042,1250,,"
    with refused("row 6", "totals row", "totals='drop'"):
        read(content)
    with noted("'TOTAL' is not the sum", "dropped", "totals='keep'"):
        pd.testing.assert_frame_equal(read(content, totals="drop"), TABLE)


def test_names_that_only_sound_like_totals(read):
    assert len(read(CLEAN + "2024-01-13,007,Colgate Total,1,,")) == 5
    assert read(CLEAN + "2024-01-13,Total,0042,1,,", totals="keep")["store"][4] == "Total"


def shelf(**sold):
    """Three days of one store, with each product's units."""
    rows = [f"2024-01-{13 + day},A,{name},{units[day]}\n" for name, units in sold.items() for day in range(3)]
    return "date,store,product,units\n" + "".join(rows)


@pytest.mark.parametrize("name", ["Colgate Total", "Total", "All"])
@pytest.mark.parametrize("totals", [None, "drop"])
def test_a_product_named_like_a_total_is_kept(read, name, totals):
    content = shelf(**{"Colgate": [5, 9, 4], "Soap": [7, 7, 8], name: [4, 6, 8]})
    with noted(repr(name), "kept"):
        sales = read(content + ("Total,,,58" if totals else ""), totals=totals)
    assert sales["units"][sales["product"] == name].tolist() == [4, 6, 8] and len(sales) == 9


@pytest.mark.parametrize(("name", "units"), [("Colgate Total", [5, 9, 4]), ("Total", [12, 16, 12])])
def test_a_name_that_adds_up_is_a_total(read, name, units):
    content = shelf(**{"Colgate": [5, 9, 4], "Soap": [7, 7, 8], name: units})
    with refused("row 8", "totals row"):
        read(content)
    assert set(read(content, totals="drop")["product"]) == {"Colgate", "Soap"}


@pytest.mark.parametrize("name", ["Subtotal", "Total"])
def test_the_total_of_some_rows_is_never_counted_as_sales(read, name):
    content = shelf(**{"Rye": [3, 0, 1], "White": [20, 9, 0], name: [23, 9, 1], "Cake": [40, 50, 60]})
    with refused("row 8", "totals row"):
        read(content)
    with noted(repr(name), "dropped"):
        assert read(content, totals="drop")["units"].sum() == 183


@pytest.mark.parametrize("names", [["Bread subtotal", "Cake subtotal"], ["Total Bread", "Net total"]])
def test_subtotals_with_names_of_their_own(read, names):
    sold = {
        "Rye": [3, 0, 1],
        "White": [20, 9, 0],
        names[0]: [23, 9, 1],
        "Bun": [4, 5, 6],
        names[1]: [4, 5, 6],
    }
    with refused("row 8", "totals row"):
        read(shelf(**sold))
    assert read(shelf(**sold), totals="drop")["units"].sum() == 48


def test_one_sections_subtotal_is_known_by_its_name(read):
    content = shelf(**{"Rye": [3, 0, 1], "Bread subtotal": [3, 0, 1], "Bun": [4, 5, 6]})
    with refused("row 5", "totals row"):
        read(content)
    assert read(content, totals="drop")["units"].sum() == 19


def test_one_mistyped_total_does_not_make_a_product(read):
    with noted("'Total'", "dropped"):
        sales = read(shelf(Rye=[30, 40, 50], Bun=[10, 20, 10], Total=[40, 6, 60]), totals="drop")
    assert sales["units"].sum() == 160


def test_a_stores_total_for_the_whole_period(read):
    content = shelf(Rye=[3, 4, 5], Bun=[1, 1, 1]) + "2024-01-15,A total,Every one,15"
    assert read(content, totals="drop")["units"].sum() == 15


@pytest.mark.parametrize("day", ["", "2024-02-30"])
def test_a_bad_date_does_not_make_a_product_a_total(read, day):
    with refused("row 5", "not a date"):
        read(shelf(**{"Colgate Total": [1, 2, 3]}) + f"{day},A,Colgate Total,4", totals="drop")


@pytest.mark.parametrize(("decimal", "units"), [(".", ["1,200", "1,20"]), (",", ["1.200", "1.20"])])
@pytest.mark.parametrize("unreadable_units", [None, "zero"])
def test_a_number_that_contradicts_the_decimal_mark(read, decimal, units, unreadable_units):
    with refused("row 3", repr(units[1]), f"decimal={decimal!r}"):
        read(series(units=units), decimal=decimal, unreadable_units=unreadable_units)


def test_another_column_is_never_read_with_two_decimal_marks(read):
    content = "date;store;product;units;cost;rain\n2024-01-01;A;bun;1;1,200;0,5\n2024-01-02;A;bun;1;1,20;2\n"
    with noted("cost", "row 3", "left as text"):
        sales = read(content, decimal=".")
    assert (sales["cost"].tolist(), sales["rain"].tolist()) == (["1,200", "1,20"], [0.5, 2])


@pytest.mark.parametrize(
    ("every", "period"),
    [("W", "weekly"), ("10D", "ten-day"), ("2W", "fortnightly"), ("SMS", "fortnightly"),
     ("MS", "monthly"), ("ME", "monthly"), ("BMS", "monthly"), ("QS", "quarterly")],
)  # fmt: skip
@pytest.mark.parametrize("missing_days", [None, "zero"])
def test_sales_by_week_or_month_are_refused_by_name(read, every, period, missing_days):
    dates = pd.date_range("2022-01-01", periods=30, freq=every).delete([4, 11]).astype(str).tolist()
    with refused(f"{period} sales", "daily"):
        read(series(dates), missing_days=missing_days)
    assert len(read(series(dates), missing_days="unknown")) == 28


@pytest.mark.parametrize(("weekday", "edge"), [(0, "is_month_start"), (6, "is_month_end")])
def test_weeks_that_are_cut_at_a_months_end_are_still_weeks(read, weekday, edge):
    days = pd.date_range("2022-01-01", "2023-12-31")
    with refused("weekly sales"):
        read(
            series(days[(days.day_of_week == weekday) | getattr(days, edge)].astype(str).tolist()),
            missing_days="zero",
        )


def test_saturday_specials_do_not_make_a_file_weekly(read):
    days = pd.date_range("2024-01-01", periods=70)
    rows = [f"{day:%F},A,Rye,1" for day in days] + [
        f"{day:%F},A,Pie {n},1" for day in days[5::7] for n in range(9)
    ]
    assert read("\n".join(["date,store,product,units", *rows]), missing_days="zero")["units"].sum() == 160


@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
def test_a_slow_seller_is_still_daily(read, share):
    dates = pd.date_range("2022-01-01", periods=900).to_series().sample(frac=share, random_state=0)
    sales = read(series(dates.astype(str).tolist()), missing_days="zero")
    assert sales["date"].tolist() == pd.date_range(dates.min(), dates.max()).tolist()
    assert sales["units"].sum() == len(dates)


def test_a_wide_sheet_is_told_what_it_is(read, read_book):
    with refused("wide sheet", "one column a day", "melt"):
        read("product;01.02.2024;02.02.2024;03.02.2024\nbun;1;2;3\n")
    with refused("wide sheet", "one column a day"):
        read_book({"Sales": [["product", *(date(2024, 1, day) for day in (1, 2, 3))], ["bun", 1, 2, 3]]})
    with refused("wide sheet", "one column a day"):
        read("store,product,1-Jan,2-Jan,3-Jan\nA,bun,1,2,3\n")
    with refused("wide sheet", "one column a product"):
        read("date,Rye,Bun,Cake\n2024-01-01,1,2,3\n")


def test_a_mistyped_file_name(tmp_path):
    (tmp_path / "sales.csv").touch()
    with refused("no file 'slaes.csv'", "Did you mean 'sales.csv'"):
        read_sales(tmp_path / "slaes.csv")
    with refused("no file 'sales.csv'", "whole path"):
        read_sales(tmp_path / "elsewhere" / "sales.csv")


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        ("1,234.", ".", 1234),  # as Excel's format #,##0.## shows it
        (".", ".", None),
        (" 23,9 ", ".,", 23.9),
        ("1,200", ".,", 1200),
        ("1,200", ",.", 1.2),
        ("1,20", ".", None),
        ("", ".,", None),
    ],
)
def test_one_number(text, decimal, number):
    assert read_number(text, decimal) == number


def test_a_remark_with_too_many_cells_can_be_skipped(read):
    content = CLEAN + "Shut on days 1, 2, 3, 4, 5, 6, 7 and 8"
    with refused("row 6", "more cells"):
        read(content)
    pd.testing.assert_frame_equal(read(content, skip_rows=6), TABLE)


def test_a_renamed_column_takes_no_other_columns_name(read):
    sales = read("date,store,product,units,x_7,x,x\n2024-01-13,A,Soap,1,2,3,4")
    assert sales.iloc[0, 4:].to_dict() == {"x_7": 2, "x": 3, "x_7_7": 4}


def test_a_date_format_that_can_fit_nothing(read):
    with refused("row 2", "not a date", "date_format"):
        read(CLEAN, date_format="%d %d")


def test_rows_that_say_too_little(read):
    with refused("row 6", "not a date", "totals row", "skip_rows=[6]"):
        read(CLEAN + ",,,1265.5,,")
    with refused("row 6", "needs a store"):
        read(CLEAN + "2024-01-14,,0042,1,,")
    with noted("Row 6", "last cells are missing"):
        assert read(CLEAN + "2024-01-14,NA,0042,1")["units"][4] == 1


def test_a_skipped_row_is_no_evidence(read):
    content = HEADER + "\n,,,pieces,EUR,\n" + BODY
    pd.testing.assert_frame_equal(read(content, skip_rows=2), TABLE)
    pd.testing.assert_frame_equal(read(content, skip_rows=np.int64(2)), TABLE)


@pytest.mark.parametrize("end", ["\n", ",\n"])
def test_an_unquoted_separator_does_not_shift_a_row(read, end):
    with refused("row 3", "more cells than the header"):
        read(HEADER + "\n" + BODY.replace("1250", "1,250").replace("\n", end))


def test_an_open_quote_does_not_swallow_rows(read):
    for content in (CLEAN.replace("ok", '"ok'), CLEAN.replace("ok", '"ok').replace('"big, round"', "big")):
        with refused("row 2", "quotation mark"):
            read(content)
    with refused("row 5", "quotation mark"):
        read(CLEAN.replace("2.25,NA\n", '"2.25,NA'))
    notes = read(CLEAN.replace("ok", '"two\nlines"').replace("2.25,NA", '2.25,12" tin'))["note"]
    assert (notes[0], notes[3]) == ("two\nlines", '12" tin')


def test_faults_deep_in_a_file_of_several_megabytes(read):
    rows = [f"2024-01-01,{store},Brötchen,1,1.5,a note to make it long\n" for store in range(70_000)]
    rows[10] = "  \n"

    def with_row(row, at):
        return HEADER + "\n" + "".join([*rows[:at], row, *rows[at:]])

    sales = read(with_row('2024-01-01,A,bun,2,1,"two\nlines"\n', 60_000))
    assert (len(sales), sales["store"][59_999], sales["store"].iloc[-1]) == (70_000, "A", "69999")
    with refused("row 60002", "more cells"):
        read(with_row("2024-01-01,A,bun,1,250,1,ok\n", 60_000))
    with refused("row 102", "quotation mark"):
        read(with_row('2024-01-01,A,bun,1,1,"ok\n', 100))


def test_repeated_dates(read):
    content = CLEAN + "2024-01-12 15:30,007 ,Crème brûlée,30,1.5,late"
    with refused("rows 2 and 6", "2024-01-12", "'007'", "repeats='sum'"):
        read(content)
    pd.testing.assert_frame_equal(read(content, repeats="first"), TABLE)
    assert read(content, repeats="last")["units"].tolist() == [1250, 3.5, 0, 30]
    with noted("'note' is blank"):
        summed = read(content, repeats="sum")
    assert summed["units"].tolist() == [42, 1250, 3.5, 0]
    assert summed["price"][0] == 1.5 and pd.isna(summed["note"][0])


def test_returns(read):
    content = series(units=["5", "-2"])
    with noted("row 3", "returns='zero'"):
        assert read(content)["units"].tolist() == [5, -2]
    assert read(content, returns="zero")["units"].tolist() == [5, 0]


def test_missing_days(read):
    content = CLEAN + "2024-01-16,007,Crème brûlée,5,1.5,\n2024-01-15,NA,0042,6,2.25,\n2024-01-20,B,bun,7,1,"
    with noted(": 3.", "rows 3 and 6", "missing_days='zero'"):
        assert len(read(content)) == 7
    filled = read(content, missing_days="zero")
    days = {
        store: dict(zip(rows["date"].dt.day, rows["units"], strict=True))
        for store, rows in filled.groupby("store")
    }
    assert days == {
        "007": {12: 12, 13: 1250, 14: 0, 15: 0, 16: 5},
        "NA": {12: 3.5, 13: 0, 14: 0, 15: 6},
        "B": {20: 7},
    }
    assert filled["price"].isna().sum() == 3


def test_too_little_history(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text(series(units=["2"] * 35), encoding="utf-8")
    with noted("too little history", "row 2", "row 36", "min_days"):
        read_sales(path)
    path.write_text(series(units=["2"] * 36), encoding="utf-8")
    assert add_history(read_sales(path))["avg_last_28"].iloc[-1] == 2


CELLS = [list(TABLE.columns), *TABLE.astype(object).where(TABLE.notna(), None).to_numpy().tolist()]


def test_workbooks(read_book):
    pd.testing.assert_frame_equal(read_book({"Sales": CELLS}), TABLE)
    shifted = [
        [],
        [None, "January"],
        *([None, *row] for row in CELLS[:2]),
        [],
        *([None, *row] for row in CELLS[2:]),
    ]
    pd.testing.assert_frame_equal(read_book({"Notes": [["Read me"]], "Blank": [], "Sales": shifted}), TABLE)
    with refused("row 9", "not a number"):
        read_book({"Sales": [*shifted, [None, date(2024, 1, 14), "A", "bun", "#DIV/0!"]]})


def test_number_cells_are_never_in_doubt(read_book):
    sales = read_book({"Sales": [CELLS[0][:4], [date(2024, 1, 1), 7, 4001234567890, 1.234]]}, decimal=",")
    assert sales.iloc[0, 1:].tolist() == ["7", "4001234567890", 1.234]


def test_number_cells_say_nothing_of_how_text_was_typed(read_book):
    rows = [CELLS[0][:4], [date(2024, 1, 1), "A", "bun", 1.234], [date(2024, 1, 2), "A", "bun", "1.234"]]
    with refused("row 3", "could be 1.234 or 1234"):
        read_book({"Sales": rows})
    assert read_book({"Sales": rows}, decimal=",")["units"].tolist() == [1.234, 1234]


def test_a_code_typed_as_a_number_and_as_text_is_one_store(read_book):
    rows = [CELLS[0][:4], [date(2024, 1, 1), 7, "bun", 1], ["2024-01-01", "7", "bun", 2]]
    assert read_book({"Sales": rows}, repeats="sum")["units"].tolist() == [3]


def test_two_sheets_of_sales(read_book):
    sheets = {"2023": CELLS[:2], "2024": CELLS}
    with refused("['2023', '2024']", "sheet="):
        read_book(sheets)
    with refused("no sheet '2025'"):
        read_book(sheets, sheet="2025")
    assert len(read_book(sheets, sheet="2024")) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (HEADER, "no rows"),
        (HEADER + "\n\n,,,,,\n", "no rows"),
        (bytes(range(256)), "not an Excel file"),
        (CLEAN.encode("utf-16-le"), "name its encoding"),
        (b"PK\x03\x04 cut short", "can't be opened"),
        ("x" * 200_000, "no 'date'"),
    ],
    ids=range(7),
)
def test_files_without_sales(read, content, cause):
    with refused(cause):
        read(content)


def test_limits(tmp_path, read_book, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate((tables.MAX_MEGABYTES + 1) * 10**6)
    with refused(f"limit is {tables.MAX_MEGABYTES} MB"):
        read_sales(tmp_path / "huge.csv")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "stray"
    book.save(tmp_path / "stray.xlsx")
    with refused("limit", "copy the table alone"):
        read_sales(tmp_path / "stray.xlsx")
    monkeypatch.setattr(tables, "MAX_UNPACKED_MEGABYTES", 1)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2_000_000)
    with refused("unpacks to over"):
        read_sales(tmp_path / "packed.xlsx")


@pytest.mark.parametrize(
    "option",
    [{"repeats": "add"}, {"units": None}, {"decimal": ";"}, {"dayfirst": "no"}, {"skip_rows": ["2"]}],
)
def test_wrong_arguments(read, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read(CLEAN, **option)
