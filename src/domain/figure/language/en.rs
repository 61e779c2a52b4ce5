use std::sync::OnceLock;

use super::Meaning::*;
use super::{HalfDay, Hedge, Language};
use crate::domain::figure::unit::*;

#[rustfmt::skip]
pub static ENGLISH: Language = Language {
    code: "en",
    decimal_mark: '.',
    month_first: true,
    capitalises_nouns: false,
    speller: text2num::Language::english,
    number_stems: "zero one two thre four five six seve eigh nine ten elev twel thir fift sixt twen fort hund firs seco \
        tent",
    function_words: "the a an of to in on at by for with from and or but as that this these those it its is are was were \
        be been has have had will would can could he she they his her their we you which who not than also there s",
    months: "january, jan(.); february, feb(.); March, MARCH, Mar(.), MAR; april, apr(.); May, MAY; june, jun(.); \
        july, jul(.); august, aug(.); september, sep(.|t|t.); october, oct(.); november, nov(.); december, dec(.)",
    weekdays: "monday; tuesday; wednesday; thursday; friday; saturday; sunday",
    phrases: &[
        (Scale(3), "thousand"), (Scale(5), "lakh(s)"), (Scale(6), "million(s), mil"), (Scale(7), "crore(s)"),
        (Scale(9), "billion(s), bil"), (Scale(12), "trillion(s)"),
        (Thousands, "thousands"),
        (Hedge(Hedge::About), "about, around, approximately, approx(.), roughly, some, estimated, close to, near, average of"),
        (Hedge(Hedge::Over), "over, more than, above, at least, upwards of, in excess of, exceed(s|ed|ing), greater than, \
            higher than, no less than, no fewer than, surpass(es|ed|ing), top(s|ped), north of"),
        (Hedge(Hedge::Under), "under, less than, fewer than, below, lower than"),
        (Hedge(Hedge::Nearly), "nearly, almost, just under, just shy of, approaching"),
        (Hedge(Hedge::UpTo), "up to, at most, as many as, as much as, no more than, not more than, not exceed, within"),
        (TrailingHedge(Hedge::Over), "or more, plus, -plus"), (TrailingHedge(Hedge::About), "or so, -odd"),
        (TrailingHedge(Hedge::UpTo), "or less, or fewer"),
        (Minus, "minus, negative"),
        (Fall, "fell, fall(s|en|ing), drop(s|ped|ping), down, decline(s|d), declining, decrease(s|d), loss(es), lost, lose(s), \
            below, lower, less, fewer, cut(s), shrank, shrunk, slid, slump(ed), plunge(d), deficit, reduce(s|d), reduction, \
            contracted, contraction, dip(ped), off, deep, depth"),
        (Group(12), "dozen"), (Group(100), "hundred"),
        (Implies(2, Some(&TIMES)), "twice, double(s|d), doubling, twofold"),
        (Implies(3, Some(&TIMES)), "triple(s|d), tripling, thrice, threefold"), (Implies(4, Some(&TIMES)), "quadruple(s|d), fourfold"),
        (Implies(5, Some(&TIMES)), "fivefold"), (Implies(6, Some(&TIMES)), "sixfold"),
        (Implies(10, Some(&TIMES)), "tenfold"), (Implies(50, Some(&PERCENT)), "half, halved"),
        (Implies(2, Some(&WEEK)), "fortnight"),
        (Implies(1, Some(&DECADE)), "decade"), (Implies(1, Some(&CENTURY)), "the century, last century, past century"),
        (Implies(2, None), "both, pair, couple, twins, duo"), (Implies(3, None), "trio, triplets"),
        (Idiom, "hundreds, tens, ones, seconds, thirds, fifths, tenths, world war 1, world war 2"),
        (Decade(20), "twenties"), (Decade(30), "thirties"), (Decade(40), "forties"), (Decade(50), "fifties"),
        (Decade(60), "sixties"), (Decade(70), "seventies"), (Decade(80), "eighties"), (Decade(90), "nineties"),
        (One, "a, an"), (Several, "several, few, many, couple, couple of"), (Half, "half a(n), half-a, half, a half"),
        (AndAHalf, "and a half, -and-a-half"), (Point, "point"), (OrdinalEnding, "st, nd, rd, th"),
        (To, "to, through, until, -to-"), (And, "and, or"), (Between, "between"), (Of, "of"), (The, "the"),
        (In, "in, since, during, until"), (DecadeEnding, "s, 's"), (At, "at"),
        (Clock(HalfDay::Morning), "am, in the morning"),
        (Clock(HalfDay::Afternoon), "in the afternoon, in the evening, at night"), (Clock(HalfDay::Unsaid), "o'clock"),
        (Hour(12), "noon, midday"), (Hour(0), "midnight"), (Aged, "age(d), age of"),
        (Part(3), "third(s)"), (Part(4), "quarter(s)"), (Part(5), "fifth(s)"), (Part(10), "tenth(s)"),
        (OutOf, "in, out of, in every, out of every"), (BelowZero, "below zero"), (Implies(0, None), "nil"),
        (Label, "step(s), figure, fig., table, passage(s), option, tip, example, method, question, chapter, section, part, \
            phase, lesson, appendix, exercise, footnote"),
        (Naming, "versions, pull request"), (Status, "code, response(s), errors, redirect, returns a, returned a, page"),
        (Abbreviation, "mr, mrs, ms, dr, st, jr, sr, gov, sen, rep, gen, lt, col, sgt, prof, inc, corp, co, vs, No"),

        (Unit(&PERCENT), "percent, percentage, per cent, per-cent, pct, pc"), (Unit(&POINT), "percentage point(s), percentage-point"),
        (Unit(&BASIS_POINT), "basis point(s), bp(s)"), (Unit(&TIMES), "times, fold"),
        (Unit(&DOLLAR), "dollar(s), buck(s)"), (Unit(&US_DOLLAR), "us dollar(s), u.s. dollar(s)"),
        (Unit(&CANADIAN_DOLLAR), "canadian dollar(s)"), (Unit(&AUSTRALIAN_DOLLAR), "australian dollar(s)"),
        (Unit(&STERLING), "pound(s), pounds sterling, quid"), (Unit(&POUND), "pound(s)"), (Unit(&REAL), "reais"),
        (Unit(&RUPEE), "rupee(s)"), (Unit(&FRANC), "franc(s), swiss francs"), (Unit(&ROUBLE), "rouble(s), ruble(s)"),
        (Unit(&CENT), "cent(s), pence"),
        (Unit(&NANOSECOND), "nanosecond(s)"), (Unit(&MICROSECOND), "microsecond(s)"), (Unit(&MILLISECOND), "millisecond(s)"),
        (Unit(&SECOND), "second(s)"), (Unit(&MINUTE), "minute(s)"), (Unit(&HOUR), "hour(s)"), (Unit(&DAY), "day(s)"),
        (Unit(&WEEK), "week(s)"), (Unit(&MONTH), "month(s)"), (Unit(&YEAR), "year(s), yr(s)"), (Unit(&DECADE), "decade(s)"),
        (Unit(&CENTURY), "century, centuries"),
        (Unit(&MILLIMETRE), "millimetre(s), millimeter(s)"), (Unit(&CENTIMETRE), "centimetre(s), centimeter(s)"),
        (Unit(&METRE), "metre(s), meter(s)"), (Unit(&KILOMETRE), "kilometre(s), kilometer(s)"), (Unit(&INCH), "inch(es)"),
        (Unit(&FOOT), "foot, feet"), (Unit(&YARD), "yard(s), yd(s)"), (Unit(&MILE), "mile(s), mi"),
        (Unit(&SQUARE_METRE), "square metre(s), square meter(s), sq m, square-metre, square-meter"),
        (Unit(&SQUARE_KILOMETRE), "square kilometre(s), square kilometer(s), sq km"), (Unit(&HECTARE), "hectare(s), ha"),
        (Unit(&SQUARE_FOOT), "square feet, square foot, square-foot, sq ft, sq. ft"),
        (Unit(&SQUARE_MILE), "square mile(s), square-mile, sq mi"),
        (Unit(&MILLILITRE), "millilitre(s), milliliter(s)"), (Unit(&LITRE), "litre(s), liter(s)"),
        (Unit(&CUBIC_METRE), "cubic metre(s), cubic meter(s)"), (Unit(&GALLON), "gallon(s)"),
        (Unit(&MILLIGRAM), "milligram(s)"), (Unit(&GRAM), "gram(s)"), (Unit(&KILOGRAM), "kilogram(s)"),
        (Unit(&TONNE), "tonne(s), ton(s), metric ton(s|nes)"), (Unit(&OUNCE), "ounce(s)"), (Unit(&STONE), "stone"),
        (Unit(&KM_PER_HOUR), "kilometres per hour, kilometers per hour, kilometres an hour, kilometers an hour, km per hour"),
        (Unit(&MILE_PER_HOUR), "miles per hour, miles an hour, mile-per-hour"), (Unit(&KNOT), "knot(s)"),
        (Unit(&METRE_PER_SECOND), "metres per second, meters per second"), (Unit(&HORSEPOWER), "horsepower"),
        (Unit(&CELSIUS), "degrees celsius, degrees centigrade, degrees c"),
        (Unit(&FAHRENHEIT), "degrees fahrenheit, degrees f"), (Unit(&DEGREE), "degree(s)"),
        (Unit(&KILOWATT_HOUR), "kilowatt-hour(s), kilowatt hour(s)"), (Unit(&MEGAWATT_HOUR), "megawatt-hour(s), megawatt hour(s)"),
        (Unit(&TEASPOON), "teaspoon(s), tsp(s)"), (Unit(&TABLESPOON), "tablespoon(s), tbsp(s)"), (Unit(&CUP), "cup(s)"),
        (Suffix(&INCH), "in"),
    ],
    lexicon: OnceLock::new(),
};
