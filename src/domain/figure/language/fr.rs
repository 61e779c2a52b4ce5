use std::sync::OnceLock;

use super::Meaning::*;
use super::{HalfDay, Hedge, Language};
use crate::domain::figure::unit::*;

#[rustfmt::skip]
pub static FRENCH: Language = Language {
    code: "fr",
    decimal_mark: ',',
    month_first: false,
    capitalises_nouns: false,
    speller: text2num::Language::french,
    number_stems: "zero deux troi quat cinq six sept huit neuf dix onze douz trei quin seiz ving tren quar soix cent mill \
        nona octa prem seco sixi neuv dixi onzi",
    function_words: "le la les l un une de du des d à au aux en dans sur avec par pour et ou que qu qui se s son sa ses est \
        sont a ont été était il elle ils ce cette mais plus ne pas entre depuis",
    months: "janvier, janv(.); février, févr(.); mars; avril, avr(.); mai; juin; juillet, juil(.); août; \
        septembre, sept.; octobre, oct(.); novembre, nov(.); décembre, déc(.)",
    weekdays: "lundi; mardi; mercredi; jeudi; vendredi; samedi; dimanche",
    phrases: &[
        (Scale(3), "mille"), (Scale(6), "million(s)"), (Scale(9), "milliard(s), md(s), mrd"), (Scale(12), "billion(s)"),
        (Thousands, "milliers"),
        (Hedge(Hedge::About), "environ, quelque, autour de, à peu près, approximativement, près de, près d'"),
        (Hedge(Hedge::Over), "plus de, plus d', au moins, au-dessus de, supérieur à, supérieure à, au-delà de, pas moins de"),
        (Hedge(Hedge::Under), "moins de, moins d', en dessous de, inférieur à, inférieure à"),
        (Hedge(Hedge::Nearly), "presque, quasiment, un peu moins de"), (Hedge(Hedge::UpTo), "jusqu'à, au plus, au maximum"),
        (TrailingHedge(Hedge::Over), "ou plus"),
        (Fall, "baisse(s), baissé, chute, chuté, recul(é), perte(s), perdu, moins, diminution, diminué, réduction, repli, \
            déficit, négatif"),
        (Group(12), "douzaine(s)"),
        (Implies(2, Some(&TIMES)), "double"), (Implies(3, Some(&TIMES)), "triple"),
        (Implies(50, Some(&PERCENT)), "moitié"), (Fortnight, "15 jours, quinze jours"),
        (Unit(&NAUTICAL_MILE), "milles marins, milles nautiques"), (Unit(&LIGHT_YEAR), "années-lumière"),
        (Plural, "animaux, bateaux, chevaux, hôpitaux, journaux, bureaux, jeux, lieux"),
        (Idiom, "pour cent, seconde(s), milles, millions, milliards"),
        (One, "un, une"), (Several, "plusieurs, quelques"), (Half, "demi, demie, demi-, demie-, un demi-, une demi-"),
        (AndAHalf, "et demi(e)"), (Point, "virgule"), (OrdinalEnding, "e, er, re, ère, ème, ième, nd, nde"),
        (To, "à, au"), (And, "et, ou"), (Between, "entre"), (Of, "de, d'"), (The, "le, les"),
        (In, "en, depuis, dès, année"), (DecadeBefore, "années"), (At, "à, vers"),
        (Clock(HalfDay::Morning), "du matin, heures du matin, h du matin"),
        (Clock(HalfDay::Afternoon), "du soir, heures du soir, h du soir, de l'après-midi, heures de l'après-midi"),
        (Hour(12), "midi"), (Hour(0), "minuit"), (Aged, "âge de, âgée de"),
        (Part(3), "tiers"), (Part(4), "quart(s)"), (Part(5), "cinquième(s)"), (OutOf, "sur"), (BelowZero, "sous zéro"),
        (Quarter, "T"), (Group(10), "dizaine"), (Group(15), "quinzaine"), (Group(20), "vingtaine"), (Group(30), "trentaine"),
        (Group(40), "quarantaine de"), (Group(50), "cinquantaine"), (Group(60), "soixantaine"), (Group(100), "centaine"),
        (Group(1000), "millier"),
        (Label, "étape(s), figure, tableau, option, conseil, astuce, exemple, méthode, question, chapitre, section, partie, \
            phase, leçon, annexe"),
        (Status, "code, erreur(s), statut, réponse, page"), (Abbreviation, "mme, dr, env"),

        (Unit(&PERCENT), "pour cent, pourcent(s)"), (Unit(&POINT), "points de pourcentage, point de pourcentage"),
        (Unit(&BASIS_POINT), "points de base"), (Unit(&TIMES), "fois"),
        (Unit(&DOLLAR), "dollar(s)"), (Unit(&STERLING), "livre(s), livres sterling"), (Unit(&POUND), "livre(s)"),
        (Unit(&RUPEE), "roupie(s)"), (Unit(&FRANC), "franc(s)"), (Unit(&ROUBLE), "rouble(s)"), (Unit(&CENT), "centime(s)"),
        (Unit(&MILLISECOND), "milliseconde(s)"), (Unit(&SECOND), "seconde(s)"), (Unit(&MINUTE), "minute(s)"),
        (Unit(&HOUR), "heure(s)"), (Unit(&DAY), "jour(s)"), (Unit(&WEEK), "semaine(s)"), (Unit(&MONTH), "mois"),
        (Unit(&YEAR), "an(s), année(s)"), (Unit(&DECADE), "décennie(s)"), (Unit(&CENTURY), "siècle(s)"),
        (Unit(&MILLIMETRE), "millimètre(s)"), (Unit(&CENTIMETRE), "centimètre(s)"), (Unit(&METRE), "mètre(s)"),
        (Unit(&KILOMETRE), "kilomètre(s)"), (Unit(&INCH), "pouce(s)"), (Unit(&FOOT), "pied(s)"), (Unit(&YARD), "yard(s), verges"),
        (Unit(&MILE), "mile(s), milles"), (Unit(&SQUARE_METRE), "mètres carrés"), (Unit(&SQUARE_KILOMETRE), "kilomètres carrés"),
        (Unit(&SQUARE_FOOT), "pieds carrés"), (Unit(&HECTARE), "hectare(s), ha"), (Unit(&LITRE), "litre(s)"),
        (Unit(&CUBIC_METRE), "mètres cubes"), (Unit(&GALLON), "gallon(s)"), (Unit(&GRAM), "gramme(s)"),
        (Unit(&KILOGRAM), "kilogramme(s)"), (Unit(&TONNE), "tonne(s)"), (Unit(&OUNCE), "once(s)"),
        (Unit(&KM_PER_HOUR), "kilomètres par heure, kilomètres-heure, kilomètres à l'heure"),
        (Unit(&MILE_PER_HOUR), "miles par heure, miles à l'heure, milles à l'heure"), (Unit(&KNOT), "nœuds"),
        (Unit(&CELSIUS), "degrés celsius"), (Unit(&FAHRENHEIT), "degrés fahrenheit"), (Unit(&DEGREE), "degré(s)"),
        (Unit(&KILOBYTE), "ko"), (Unit(&MEGABYTE), "Mo"), (Unit(&GIGABYTE), "Go"), (Unit(&TERABYTE), "To"),
        (Unit(&MILLILITRE), "millilitre(s)"), (Unit(&MILLIGRAM), "milligramme(s)"), (Unit(&SQUARE_MILE), "miles carrés"),
        (Unit(&TEASPOON), "cuillère à café, cuillères à café"), (Unit(&TABLESPOON), "cuillère à soupe, cuillères à soupe"),
        (Unit(&CUP), "tasse(s)"),
        (Unit(&KILOCALORIE), "calorie(s), kilocalorie(s)"), (Unit(&MILLIAMPERE), "milliampère(s)"),
        (Unit(&AMPERE_HOUR), "ampères-heures"), (Unit(&MILLIAMPERE_HOUR), "milliampères-heures"), (Unit(&BAR), "bars de pression"),
        (Unit(&RPM), "tr/min, tours par minute, tours/minute"), (Unit(&FRAME_RATE), "images par seconde, i/s"),
        (Unit(&PPM), "parties par million"),
        (Unit(&MICROGRAM), "microgramme(s)"), (Unit(&MICROMETRE), "micromètre(s), micron(s)"),
        (Unit(&CENTILITRE), "centilitre(s)"), (Unit(&MILLILITRE), "centimètres cubes"),
        (Unit(&MILE_PER_GALLON), "miles par gallon"),
    ],
    lexicon: OnceLock::new(),
};
