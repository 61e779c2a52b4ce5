use std::sync::OnceLock;

use super::Meaning::*;
use super::{HalfDay, Hedge, Language};
use crate::domain::figure::unit::*;

#[rustfmt::skip]
pub static GERMAN: Language = Language {
    code: "de",
    decimal_mark: ',',
    month_first: false,
    capitalises_nouns: true,
    speller: text2num::Language::german,
    number_stems: "null eins einu einh eint zwei drei vier funf sech sieb acht neun zehn elf zwol zwan hund taus erst drit \
        elft",
    function_words: "der die das den dem des ein eine einen einem einer eines von vom zu zum zur in im an am auf mit für bei \
        aus nach und oder dass sich ist sind war waren hat haben wurde wurden wird er sie es als nicht auch seit um",
    months: "januar, jänner, jan(.); februar, feb(.); märz; april, apr(.); mai; juni; juli; august, aug(.); \
        september, sep(.|t|t.); oktober, okt(.); november, nov(.); dezember, dez(.)",
    weekdays: "montag; dienstag; mittwoch; donnerstag; freitag; samstag; sonntag",
    phrases: &[
        (Scale(3), "tausend, tsd(.)"), (Scale(6), "million(en), mio(.)"), (Scale(9), "milliarde(n), mrd(.)"),
        (Scale(12), "billion(en), bio."),
        (Hedge(Hedge::About), "etwa, rund, ungefähr, zirka, gegen, geschätzt(e), an die, um die"),
        (Hedge(Hedge::Over), "mehr als, über, mindestens, gut, wenigstens"), (Hedge(Hedge::Under), "weniger als, unter"),
        (Hedge(Hedge::Nearly), "fast, knapp, beinahe, nahezu, annähernd"),
        (Hedge(Hedge::UpTo), "bis zu, höchstens, maximal"), (TrailingHedge(Hedge::Over), "oder mehr"), (Minus, "minus"),
        (Fall, "sank(en), gesunken, sinkt, fiel(en), gefallen, rückgang, zurück, verlust(e), verlor, weniger, defizit"),
        (Group(12), "dutzend"),
        (Implies(2, Some(&TIMES)), "doppelt(e), verdoppelt(e), zweimal"), (Implies(3, Some(&TIMES)), "dreifach(e), verdreifacht, dreimal"),
        (Implies(50, Some(&PERCENT)), "hälfte"), (Implies(2, None), "beide(n)"),
        (Idiom, "hunderte(n), tausende(n), zehntausende(n), hunderttausende(n)"),
        (One, "ein(e|en|em|er|es)"), (Several, "mehrere(n), einige(n), paar"),
        (Half, "halbe(n|s), eine halbe, einer halben, ein halbes"), (Point, "komma"), (OrdinalEnding, "te, ten, ter"),
        (To, "bis, bis zum, auf"), (And, "und, oder"), (Between, "zwischen"), (The, "dem, den"),
        (In, "seit, jahr(e|es), im, in"), (DecadeEnding, "er(n)"), (At, "um"),
        (Clock(HalfDay::Morning), "uhr morgens, uhr früh"), (Clock(HalfDay::Afternoon), "uhr abends, uhr nachmittags"),
        (Clock(HalfDay::Unsaid), "uhr"), (Hour(12), "mittag"), (Hour(0), "mitternacht"), (Aged, "alter von"),
        (Part(3), "drittel(n)"), (Part(4), "viertel(n)"), (Part(5), "fünftel(n)"), (Part(10), "zehntel(n)"), (OutOf, "von"),
        (HalfPast(1), "anderthalb, eineinhalb"), (HalfPast(2), "zweieinhalb"), (HalfPast(3), "dreieinhalb"),
        (HalfPast(4), "viereinhalb"), (HalfPast(5), "fünfeinhalb"), (BelowZero, "unter null"), (On, "am, vom, zum, ab, bis"),
        (Clock(HalfDay::Night), "uhr nachts"), (Unit(&NAUTICAL_MILE), "seemeile(n)"), (Unit(&LIGHT_YEAR), "lichtjahr(e|en)"),
        (Idiom, "1. weltkrieg(s|es), 2. weltkrieg(s|es)"),
        (Label, "schritt(e), abbildung, abb., tabelle, option, tipp, beispiel, methode, frage, kapitel, abschnitt, teil, phase, \
            lektion, muster, anhang"),
        (Status, "code, fehler, statuscode, antwort, seite"), (Abbreviation, "dr, nr, bzw, prof"),

        (Unit(&PERCENT), "prozent, prozentig(e|en|er)"), (Unit(&POINT), "prozentpunkt(e|en)"),
        (Unit(&BASIS_POINT), "basispunkt(e|en)"), (Unit(&TIMES), "mal, fach(e|en)"),
        (Unit(&DOLLAR), "dollar(s)"), (Unit(&US_DOLLAR), "us-dollar"), (Unit(&STERLING), "pfund, britische pfund, britischen pfund"),
        (Unit(&POUND), "pfund"), (Unit(&RUPEE), "rupien"), (Unit(&FRANC), "franken"), (Unit(&ROUBLE), "rubel"),
        (Unit(&CENT), "cent, pence"),
        (Unit(&MILLISECOND), "millisekunde(n)"), (Unit(&SECOND), "sekunde(n)"), (Unit(&MINUTE), "minute(n), minütig(e|en|er)"),
        (Unit(&HOUR), "stunde(n), std, stündig(e|en|er)"), (Unit(&DAY), "tag(e|en), tägig(e|en|er)"), (Unit(&WEEK), "woche(n)"),
        (Unit(&MONTH), "monat(e|en)"), (Unit(&YEAR), "jahr(e|en), jährig(e|en|er|es|em)"), (Unit(&DECADE), "jahrzehnt(e|en)"),
        (Unit(&CENTURY), "jahrhundert(e|en)"),
        (Unit(&MILLIMETRE), "millimeter(n)"), (Unit(&CENTIMETRE), "zentimeter(n)"), (Unit(&METRE), "meter(n)"),
        (Unit(&KILOMETRE), "kilometer(n)"), (Unit(&INCH), "zoll"), (Unit(&FOOT), "fuß"), (Unit(&YARD), "yard(s)"),
        (Unit(&MILE), "meile(n)"), (Unit(&SQUARE_METRE), "quadratmeter(n), qm"), (Unit(&SQUARE_KILOMETRE), "quadratkilometer(n)"),
        (Unit(&SQUARE_FOOT), "quadratfuß"), (Unit(&SQUARE_MILE), "quadratmeile(n)"), (Unit(&HECTARE), "hektar, ha"),
        (Unit(&LITRE), "liter(n)"), (Unit(&CUBIC_METRE), "kubikmeter(n)"), (Unit(&GALLON), "gallone(n)"), (Unit(&GRAM), "gramm"),
        (Unit(&KILOGRAM), "kilogramm"), (Unit(&TONNE), "tonne(n)"), (Unit(&OUNCE), "unze(n)"),
        (Unit(&KM_PER_HOUR), "stundenkilometer(n), kilometer pro stunde, kilometern pro stunde"),
        (Unit(&MILE_PER_HOUR), "meilen pro stunde"), (Unit(&KNOT), "knoten"), (Unit(&CELSIUS), "grad celsius"),
        (Unit(&FAHRENHEIT), "grad fahrenheit"), (Unit(&DEGREE), "grad"),
        (Unit(&MILLILITRE), "milliliter(n)"), (Unit(&MILLIGRAM), "milligramm"), (Unit(&TEASPOON), "teelöffel(n), TL"),
        (Unit(&TABLESPOON), "esslöffel(n), EL"), (Unit(&CUP), "tasse(n)"),
        (Unit(&KILOCALORIE), "kalorien, kilokalorien"), (Unit(&MILLIAMPERE), "milliampere"), (Unit(&AMPERE_HOUR), "amperestunde(n)"),
        (Unit(&MILLIAMPERE_HOUR), "milliamperestunde(n)"), (Unit(&NEWTON_METRE), "newtonmeter(n)"), (Unit(&PIXEL), "pixel(n)"),
        (Unit(&DECIBEL), "dezibel"), (Unit(&RPM), "U/min, umdrehungen pro minute"),
        (Unit(&FRAME_RATE), "bilder pro sekunde, bildern pro sekunde"),
        (Unit(&KILOWATT_HOUR), "kilowattstunde(n)"), (Unit(&MEGAWATT_HOUR), "megawattstunde(n)"),
        (Unit(&MICROGRAM), "mikrogramm"), (Unit(&MICROMETRE), "mikrometer(n)"),
        (Unit(&CENTILITRE), "zentiliter(n)"), (Unit(&MILLILITRE), "kubikzentimeter(n), ccm"),
        (Unit(&MILE_PER_GALLON), "meilen pro gallone"),
    ],
    lexicon: OnceLock::new(),
};
