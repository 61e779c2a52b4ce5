//! Symbols and names that every language writes alike.

use super::Meaning::{self, *};
use super::{HalfDay, Hedge};
use crate::domain::figure::unit::*;

#[rustfmt::skip]
pub const PHRASES: &[(Meaning, &str)] = &[
    (ScaleLetter(3), "k"), (ScaleLetter(6), "m, MM"), (ScaleLetter(9), "b"), (ScaleLetter(12), "t"),
    (Scale(6), "mn, mln"), (Scale(9), "bn, bln"), (Scale(12), "tn, trn"),
    (Hedge(Hedge::About), "~, ≈, circa, ca."), (Hedge(Hedge::Over), ">, ≥"), (Hedge(Hedge::Under), "<"),
    (Hedge(Hedge::UpTo), "≤"),
    (To, "-, --, →"), (And, "&"),
    (Clock(HalfDay::Morning), "a.m., a.m"), (Clock(HalfDay::Afternoon), "p.m., p.m, pm"),
    (Clock(HalfDay::Unsaid), "GMT, UTC, BST, CET, CEST, EST, EDT, ET, PST, PDT, PT"),
    (Quarter, "Q"), (FiscalYear, "FY, FY'"),
    (OrdinalEnding, "º, ª, .º, .ª"),
    (Idiom, "24/7, 24x7"),

    (Currency(&DOLLAR), "$"), (Currency(&US_DOLLAR), "us$, u.s.$, u$s, $ us, usd"), (Currency(&EURO), "€, eur"),
    (Currency(&CANADIAN_DOLLAR), "C$, CA$, CAD"), (Currency(&AUSTRALIAN_DOLLAR), "A$, AU$, AUD"),
    (Currency(&PESO), "MX$, MXN, ARS, COP$, CLP"), (Currency(&REAL), "R$, BRL"), (Currency(&STERLING), "£, gbp"),
    (Currency(&YEN), "¥, JPY"), (Currency(&YUAN), "CNY, RMB"), (Currency(&RUPEE), "₹, INR, Rs, Rs."),
    (Currency(&FRANC), "CHF"), (Currency(&ROUBLE), "₽, RUB"), (Currency(&WON), "₩, KRW"), (Currency(&BITCOIN), "₿, BTC"),
    (Currency(&SWEDISH_KRONA), "SEK"), (Currency(&NORWEGIAN_KRONE), "NOK"), (Currency(&DANISH_KRONE), "DKK"),
    (Currency(&ZLOTY), "PLN"), (Currency(&LIRA), "TRY, ₺"), (Currency(&RAND), "ZAR"), (Currency(&HONG_KONG_DOLLAR), "HK$, HKD"),
    (Currency(&SINGAPORE_DOLLAR), "S$, SGD"), (Currency(&NEW_ZEALAND_DOLLAR), "NZ$, NZD"), (Unit(&ZLOTY), "zloty(s), zł"),
    (Unit(&EURO), "euro(s)"), (Unit(&PESO), "peso(s)"), (Unit(&YEN), "yen(es|s)"), (Unit(&YUAN), "yuan(es|s)"),
    (Unit(&BITCOIN), "bitcoin(s)"), (Unit(&CENT), "¢"),

    (Unit(&PERCENT), "%"), (Unit(&PER_MILLE), "‰"), (Unit(&POINT), "pp, p.p."), (Unit(&TIMES), "x, ×"),
    (Unit(&NANOSECOND), "ns"), (Unit(&MICROSECOND), "µs"), (Unit(&MILLISECOND), "ms"), (Unit(&SECOND), "s, sec(s)"),
    (Unit(&MINUTE), "min(s)"), (Unit(&HOUR), "h, hr(s)"),
    (Unit(&NANOMETRE), "nm"), (Unit(&MILLIMETRE), "mm"), (Unit(&CENTIMETRE), "cm"), (Unit(&METRE), "m"),
    (Unit(&KILOMETRE), "km(s)"), (Unit(&FOOT), "ft"), (Unit(&SQUARE_METRE), "m², m2"),
    (Unit(&SQUARE_KILOMETRE), "km², km2"), (Unit(&ACRE), "acre(s)"), (Unit(&MILLILITRE), "ml"), (Unit(&LITRE), "L"),
    (Unit(&CUBIC_METRE), "m³, m3"), (Unit(&MILLIGRAM), "mg"), (Unit(&GRAM), "g"), (Unit(&KILOGRAM), "kg(s), kilo(s)"),
    (Unit(&OUNCE), "oz"), (Unit(&POUND), "lb(s)"),
    (Unit(&KM_PER_HOUR), "km/h, kph, kmh, kmph"), (Unit(&MILE_PER_HOUR), "mph"), (Unit(&METRE_PER_SECOND), "m/s"),
    (Unit(&CELSIUS), "°c, ºc, ℃, C, celsius, ° celsius"), (Unit(&FAHRENHEIT), "°f, ºf, ℉, F, fahrenheit, ° fahrenheit"),
    (Unit(&DEGREE), "°"),
    (Unit(&BYTE), "byte(s)"), (Unit(&KILOBYTE), "kb, kilobyte(s)"), (Unit(&MEGABYTE), "mb, megabyte(s)"),
    (Unit(&GIGABYTE), "gb, gigabyte(s)"), (Unit(&TERABYTE), "tb, terabyte(s)"), (Unit(&PETABYTE), "PB, petabyte(s)"),
    (Unit(&KIBIBYTE), "kib"), (Unit(&MEBIBYTE), "mib"), (Unit(&GIBIBYTE), "gib"),
    (Unit(&KILOBIT_RATE), "kbps, kbit/s"), (Unit(&MEGABIT_RATE), "mbps, mbit/s, Mb/s"),
    (Unit(&GIGABIT_RATE), "gbps, gbit/s, Gb/s"), (Unit(&MEGABYTE_RATE), "MB/s"), (Unit(&GIGABYTE_RATE), "GB/s"),
    (Unit(&WATT), "W, watt(s)"), (Unit(&KILOWATT), "kw, kilowatt(s)"), (Unit(&MEGAWATT), "MW, megawatt(s)"),
    (Unit(&GIGAWATT), "gw, gigawatt(s)"), (Unit(&TERAWATT), "TW, terawatt(s)"), (Unit(&HORSEPOWER), "hp"),
    (Unit(&WATT_HOUR), "wh"),
    (Unit(&KILOWATT_HOUR), "kwh"), (Unit(&MEGAWATT_HOUR), "mwh"), (Unit(&GIGAWATT_HOUR), "gwh"),
    (Unit(&TERAWATT_HOUR), "twh"), (Unit(&HERTZ), "hz, hertz"), (Unit(&KILOHERTZ), "khz, kilohertz"),
    (Unit(&MEGAHERTZ), "mhz, megahertz"), (Unit(&GIGAHERTZ), "ghz, gigahertz"), (Unit(&MILLIWATT), "mW"),
    (Unit(&KILOJOULE), "kj, kilojoule(s)"), (Unit(&KILOCALORIE), "kcal"),
    (Unit(&MILLIVOLT), "mV, millivolt(s)"), (Unit(&VOLT), "V, volt(s)"), (Unit(&KILOVOLT), "kV, kilovolt(s)"),
    (Unit(&MILLIAMPERE), "mA"), (Unit(&AMPERE), "A, ampere(s)"), (Unit(&MILLIAMPERE_HOUR), "mah"), (Unit(&AMPERE_HOUR), "Ah"),
    (Unit(&MILLIBAR), "hpa, mbar, millibar(s), hectopascal(s|es)"), (Unit(&KILOPASCAL), "kpa"), (Unit(&MEGAPASCAL), "MPa"),
    (Unit(&BAR), "bar"), (Unit(&PSI), "psi"), (Unit(&MM_OF_MERCURY), "mmhg, mm hg"), (Unit(&NEWTON_METRE), "Nm, N·m"),
    (Unit(&POUND_FOOT), "lb-ft, lb ft, ft-lb(s)"), (Unit(&PIXEL), "px, pixels"), (Unit(&MEGAPIXEL), "mpx, megapixel(s|es)"),
    (Suffix(&MEGAPIXEL), "MP"), (Unit(&RPM), "rpm"), (Unit(&FRAME_RATE), "fps"), (Unit(&DECIBEL), "dB, dBA, decibel(s)"),
    (Unit(&LUMEN), "lumen(s|es)"), (Unit(&NIT), "nits, cd/m²"), (Unit(&PPM), "ppm"), (Unit(&MILE_PER_GALLON), "mpg"),
    (Unit(&MICROGRAM), "µg, mcg"), (Unit(&MICROMETRE), "µm"), (Unit(&CENTILITRE), "cl"), (Unit(&MILLILITRE), "cc, cm³, cm3"),

    (Status, "http, status, error, OK, not found, forbidden, unauthorized, too many requests, bad request, bad gateway, \
        internal server error, service unavailable, gateway timeout, moved permanently, not modified"),
    (Naming, "version, v, v., rfc, iso, ieee, cve, cwe, pep, isbn, doi, covid, sars-cov, utf, sha, tls, oauth, usb, \
        bluetooth, wi-fi, wifi, hdmi, pcie, Python, Java, Ruby, Rust, Perl, Swift, Kotlin, php, Node, node.js, Django, \
        Rails, React, Angular, Vue, postgres, postgresql, mysql, sqlite, Redis, Docker, Kubernetes, linux, ubuntu, debian, \
        Fedora, Windows, android, ios, macos, Chrome, firefox, Safari, raspberry pi, iphone, ipad, Pixel, playstation, \
        xbox, gpt, Claude, Gemini, Llama, Opus, Sonnet, Haiku, ryzen, rtx, s&p, ftse, ibex, dax, cac, Nikkei, Fortune, \
        Formula, Fórmula"),
];
