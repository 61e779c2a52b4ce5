//! Numbers in words and in Roman numerals, and the language that they are read in.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::matching::assert_all;
use super::numerals::{assert_citing, assert_found, assert_same, assert_states};
use super::{URL, judged, linking, page};

#[test]
fn a_number_in_words_is_worth_its_digits() {
    assert_same(&[
        ("en", "It has three hundred and six rooms.", "It has 306 rooms."),
        ("en", "It has a hundred rooms.", "It has 100 rooms."),
        ("en", "It has a hundred and fifty rooms.", "It has 150 rooms."),
        ("pt", "Tem um milhão e duzentos mil clientes.", "It has 1200000 clients."),
        ("es", "Tiene 2 millones 300 mil 500 usuarios.", "It has 2300500 users."),
        ("en", "It has two thousand and six rooms.", "It has 2,006 rooms."),
        ("en", "It has a million two hundred thousand and six users.", "It has 1200006 users."),
        ("en", "It has four million two hundred thousand users.", "It has 4200000 users."),
        ("en", "It rose a percent.", "It rose 1%."),
        ("es", "Tiene veintiún pisos.", "It has 21 floors."),
        ("es", "Tiene treinta y seis pisos.", "It has 36 floors."),
        ("es", "Tiene mil pisos.", "It has 1,000 floors."),
        ("es", "Tiene tres mil millones de usuarios.", "It has 3 billion users."),
        ("es", "Tiene dos mil trescientos millones de usuarios.", "It has 2300000000 users."),
        ("es", "Subió un treinta por ciento.", "It rose 30%."),
        ("fr", "Il a vingt et un étages.", "It has 21 floors."),
    ]);
}

#[test]
fn every_language_counts_in_tens() {
    for (lang, tens) in [
        ("en", "ten twenty thirty forty fifty sixty seventy eighty ninety"),
        ("es", "diez veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa"),
        ("es", "décimo vigésimo trigésimo cuadragésimo quincuagésimo sexagésimo septuagésimo octogésimo nonagésimo"),
        ("pt", "dez vinte trinta quarenta cinquenta sessenta setenta oitenta noventa"),
        ("pt", "décimo vigésimo trigésimo quadragésimo quinquagésimo sexagésimo septuagésimo octogésimo nonagésimo"),
        ("fr", "dix vingt trente quarante cinquante soixante soixante-dix quatre-vingts quatre-vingt-dix"),
        ("de", "zehn zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"),
    ] {
        for (word, value) in tens.split(' ').zip((10..).step_by(10)) {
            assert_same(&[(lang, word, &format!("It is {value}."))]);
        }
    }
}

#[test]
fn decimals_and_halves_may_be_spelled_out() {
    assert_same(&[
        ("en", "It rose two point five percent.", "It rose 2.5%."),
        ("en", "It rose zero point zero five percent.", "It rose 0.05%."),
        ("es", "Subió tres coma catorce por ciento.", "It rose 3.14%."),
        ("en", "It has two and a half million users.", "It has 2500000 users."),
        ("es", "Tiene millón y medio de usuarios.", "It has 1500000 users."),
        ("es", "Tiene treinta y medio.", "It has 30.5."),
    ]);
    assert_states(&[
        ("es", "Duró año y medio.", "It lasted 1.5 years."),
        ("en", "It is half a mile away.", "It is 0.5 miles away."),
        ("en", "They had a twelve point lead.", "They led by 12."),
        ("en", "They had a twelve point first half.", "They led by 12."),
    ]);
}

#[test]
fn an_article_counts_one_only_before_a_unit() {
    assert_states(&[("en", "It took a year.", "It took 1 year."), ("es", "Pesa una tonelada.", "It weighs 1 tonne.")]);
    assert_citing(
        Fail,
        &[
            ("en", "A storm came.", "There was 1 storm."),
            ("en", "Then came a second quake.", "The quake took 1 second."),
            ("en", "She got a C in maths.", "It was 1 °C."),
            ("en", "She sent a KB article.", "She sent 1 kB."),
            ("es", "El punto medio cambió.", "It changed by 0.5."),
        ],
    );
    // Such a one supports a figure, but needs no support.
    assert_found(&[
        ("en", "It took a year, then half a day.", &[]),
        ("en", "It took a million years.", &["a million years"]),
    ]);
}

#[test]
fn words_that_belong_to_two_numbers_are_not_added_up() {
    assert_found(&[
        ("en", "Between two million and three million came.", &["two million", "three million"]),
        ("en", "It has two thousand first editions.", &["two thousand", "first"]),
        ("en", "It took twenty seconds.", &["twenty seconds"]),
        ("es", "Tardó veinte segundos.", &["veinte segundos"]),
        ("es", "Pagó 2 mil 3,5 veces.", &["2 mil", "3,5 veces"]),
        ("es", "Pagó 2 millones 15 días después.", &["2 millones", "15 días"]),
        ("es", "Pagó 2,5 mil 300 veces.", &["2,5 mil", "300 veces"]),
        ("en", "It paid 2 thousand 300 times.", &["2 thousand", "300 times"]),
        ("fr", "Il a mis vingt secondes.", &["vingt secondes"]),
        ("en", "She scored two hundreds.", &["two"]),
        ("en", "Several hundred came, and hundreds left.", &[]),
    ]);
    assert_citing(
        Fail,
        &[
            ("en", "<table><tr><td>twenty<td>six</table>", "There are 26."),
            ("en", "<table><tr><td>two thousand<td>six</table>", "There are 2,006."),
        ],
    );
}

#[test]
fn a_number_in_words_is_as_precise_as_its_last_word() {
    assert_all(
        Pass,
        &[
            ("en", "It has two million users.", "It has 2,040,000 users."),
            ("en", "It has two million three hundred thousand users.", "It has 2,300,400 users."),
            ("es", "Tiene dos millones y medio de usuarios.", "It has 2,520,000 users."),
            ("es", "Vino una veintena de vecinos.", "In all, 21 neighbours came."),
            ("en", "It is two and a half dozen miles away.", "It is 49 km away."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It has two million three hundred thousand users.", "It has 2,340,000 users."),
            ("es", "Tiene dos millones y medio de usuarios.", "It has 2,600,000 users."),
            ("en", "A hundred neighbours came.", "In all, 103 neighbours came."),
            ("en", "It sold 2.5 dozen eggs.", "It sold 31 eggs."),
        ],
    );
}

#[test]
fn fifteen_days_are_two_weeks_where_that_is_the_idiom() {
    assert_all(
        Pass,
        &[
            ("es", "Tardó 15 días.", "It took a fortnight."),
            ("es", "Tardó quince días.", "It took two weeks."),
            ("pt", "Demorou 15 dias.", "It took 2 weeks."),
            ("fr", "Il a fallu quinze jours.", "It took a fortnight."),
            ("es", "Tardó 15 días.", "It took 15 days."),
        ],
    );
    assert_citing(Pass, &[("fr", "Il a fallu quinze jours.", "It took 2 weeks.")]);
    assert_all(
        Fail,
        &[
            ("es", "Tardó 15 días.", "It took 14 days."),
            ("es", "Tardó 15 días.", "It took three weeks."),
            ("es", "Tardó 30 días.", "It took four weeks."),
            ("en", "It took 15 days.", "It took a fortnight."),
            ("de", "Es dauerte 15 Tage.", "It took a fortnight."),
        ],
    );
    assert_citing(Fail, &[("fr", "Il a fallu quinze jours.", "It took 14 days.")]);
}

#[test]
fn a_century_may_be_in_roman_numerals() {
    assert_same(&[
        ("es", "Es del siglo XXI.", "It is from the 21st century."),
        ("es", "Es del siglo XIV.", "It is from the 14th century."),
        ("es", "Es del siglo X.", "It is from the 10th century."),
        ("pt", "É do século V.", "It is from the 5th century."),
        ("fr", "Il date du Ier siècle.", "It is from the 1st century."),
    ]);
    assert_all(Fail, &[("es", "Es del siglo X.", "It is from the 11th century.")]);
    assert_found(&[("es", "Este siglo Valencia creció.", &[]), ("fr", "Le siècle finit.", &[])]);
}

#[test]
fn a_roman_numeral_after_a_name_supports_that_name_alone() {
    assert_all(
        Pass,
        &[
            ("en", "They won Super Bowl 58.", "They won Super Bowl LVIII."),
            ("es", "Ganaron la Super Bowl 49.", "They won Super Bowl XLIX."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "They won Super Bowl 57.", "They won Super Bowl LVIII."),
            ("en", "They scored 58 in the Super Bowl.", "They won Super Bowl LVIII."),
            ("en", "It comes in size 40.", "It comes in size XL."),
            ("en", "It gave Spain 1 medal.", "In Spain I won."),
        ],
    );
    assert_found(&[("en", "Henry VIII watched Super Bowl LVIII.", &[])]);
}

#[test]
fn a_page_is_read_in_its_declared_language_unless_its_article_is_clearly_in_another() {
    let is_read_as_french = |page_text: &str| {
        let cited = [page(URL, &format!("<html lang=en><body>{page_text}"))];
        judged(&linking("en", "It is 2 trillion."), &cited).verdict() == Pass
    };
    let english = "<p>This is the page of the bank and it has all that you will need for the year.";
    let french = "<p>La dette de la ville est dans les mains des banques et elle ne baisse pas pour les habitants.";
    let total = "<p>Total: 2 billions.";
    assert!(is_read_as_french(&[french, french, total].concat()));
    assert!(is_read_as_french(&[&english.repeat(25), &french.repeat(20), total, &english.repeat(25)].concat()));
    assert!(is_read_as_french(&[english, &french.repeat(7), total].concat()));
    assert!(!is_read_as_french(&[english, &french.repeat(3), total].concat()));
    assert!(!is_read_as_french(&["<p>Le Monde de la Bourse", total].concat()));
}

#[test]
fn a_source_in_another_language_need_share_no_words_with_the_claim() {
    let gates: String = (10..30).map(|gate| format!("<p>Parking is free behind gate {gate}.")).collect();
    assert_all(Pass, &[("es", "El aparcamiento gratuito queda tras la puerta 14.", &gates)]);
}

#[test]
fn a_scale_word_counts_when_it_opens_a_line_or_comes_twice() {
    assert_all(
        Pass,
        &[
            ("es", "Millón y medio de personas votó.", "1.5 million people voted."),
            ("en", "It is 2 million million.", "It is 2 trillion."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("es", "Millón y medio de personas votó.", "2 million people voted."),
            ("en", "It is 2 million million.", "It is 2 million."),
        ],
    );
}
