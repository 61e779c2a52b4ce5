//! The same figure, as different languages and trades write it.

use copydesk::domain::finding::Verdict;

use super::matching::assert_all;
use super::{URL, against, judged, linking, objections, page};

#[test]
fn a_quantity_in_several_parts_is_the_same_as_in_one() {
    assert_all(
        Verdict::Pass,
        &[
            ("en", "He is 1.98 m tall.", "A 6-foot-6 teacher."),
            ("en", "He is 188 cm tall.", "He is 6 ft 2 in tall."),
            ("en", "He is 6 feet 2 inches tall.", "He stands 6'2\"."),
            ("en", "He is 5'3\" tall.", "He is 5 feet 3 inches tall."),
            ("en", "The screen is 15 inches.", "A 15\" screen."),
            ("en", "The trip takes 90 minutes.", "The trip takes 1 hour 30 minutes."),
            ("en", "The trip takes 90 minutes.", "The trip takes an hour and a half."),
            ("en", "It took 2 hours and 15 minutes.", "It took 2h 15m."),
            ("es", "Mide 1,88 metros.", "He is 6ft 2in."),
            ("fr", "Il a coûté 3 € 50.", "It cost €3.50."),
            ("fr", "Il mesure 1 m 88.", "He is 1.88m tall."),
            ("fr", "Le trajet dure 1h30.", "The trip takes 90 minutes."),
            ("fr", "Le trajet dure 2 h 15.", "The trip takes 2 hours 15 minutes."),
        ],
    );
}

#[test]
fn a_fraction_or_a_proportion_states_its_value() {
    assert_all(
        Verdict::Pass,
        &[
            ("en", "Rates rose 0.25 percentage points.", "Rates rose a quarter of a percentage point."),
            ("en", "20% of adults smoke.", "One in five adults smoke."),
            ("en", "20% of adults smoke.", "A fifth of adults smoke."),
            ("en", "About 33% of adults smoke.", "A third of adults smoke."),
            ("en", "1 in 5 adults smoke.", "One in five adults smoke."),
            ("en", "Nine out of 10 agree.", "90% agree."),
            ("en", "2/3 of voters agree.", "Two-thirds of voters agree."),
            ("en", "Add 1/2 cup of milk.", "Add half a cup of milk."),
            ("en", "Add 1.5 cups of milk.", "Add 1½ cups of milk."),
            ("en", "Add 250,000 more.", "Add a quarter of a million more."),
            ("es", "Duró 18 meses.", "It lasted a year and a half."),
            ("es", "Duró 6 meses.", "It lasted half a year."),
            ("es", "Duró 15 minutos.", "It lasted a quarter of an hour."),
        ],
    );
}

#[test]
fn quarters_fiscal_years_dates_and_times_are_read_in_each_style() {
    assert_all(
        Verdict::Pass,
        &[
            ("en", "Sales rose in Q3 2024.", "Sales rose in the third quarter of 2024."),
            ("en", "Sales rose in the 3rd quarter.", "Sales rose in Q3."),
            ("en", "Sales rose in fiscal 2024.", "Sales rose in FY24."),
            ("en", "Sales rose in fiscal 2024.", "Sales rose in FY2024."),
            ("en", "Sales rose in FY24.", "Sales rose in fiscal 2024."),
            ("en", "Sales rose in 2024.", "Sales rose in 3Q24."),
            ("en", "It was built in the 19th century.", "It was built in the nineteenth century."),
            ("en", "Posted at 9:15.", "Posted 9:15:30."),
            ("en", "It grew for 3 quarters.", "It grew for three quarters."),
            ("es", "Hay 12 GPU T4.", "There are 12."),
            ("en", "It opens at 14:00.", "It opens at 2 p.m."),
            ("en", "The 2023/24 season.", "The 2023-2024 season."),
            ("en", "It opened in May 2019.", "Opened: 2019-05."),
            ("en", "It ran from March to May 2019.", "It ran March-May, 2019."),
            ("es", "Subió en el 3T de 2024.", "It rose in the third quarter of 2024."),
            ("es", "Abre a las 14 h.", "It opens at 2pm."),
            ("es", "Abre a las 9 de la noche.", "It opens at 21:00."),
            ("es", "Abre a las diez y media.", "It opens at 10:30."),
            ("es", "Abre el 1.º de mayo.", "It opens on May 1."),
            ("es", "Abre el primero de mayo.", "It opens on May 1."),
            ("es", "Es del siglo XIX.", "It is from the 19th century."),
            ("es", "Es de los años ochenta.", "It is from the 1980s."),
            ("pt", "Abre às 14h.", "It opens at 2pm."),
            ("pt", "Abre às 14h30min.", "It opens at 2:30pm."),
            ("pt", "Abre a 1º de maio.", "It opens on May 1."),
            ("pt", "Foi no séc. XIX.", "It was in the 19th century."),
            ("fr", "Il ouvre à 14 h 30.", "It opens at 2.30pm."),
            ("fr", "Il ouvre à 20 heures.", "It opens at 8pm."),
            ("fr", "Il ouvre le 1er mai.", "It opens on May 1."),
            ("fr", "Il date du XIXe siècle.", "It is 19th-century."),
            ("fr", "Il date du XIXème siècle.", "It is 19th-century."),
            ("fr", "Au T3 2024, il monte.", "It rose in the third quarter of 2024."),
            ("fr", "Il date des années 1980.", "It is from the '80s."),
            ("de", "Es öffnet um 14.30 Uhr.", "It opens at 2:30pm."),
            ("de", "Es öffnet am 3.5.2024.", "It opens on May 3, 2024."),
            ("de", "Es öffnet am 3.5. um 9 Uhr.", "It opens on May 3 at 9am."),
            ("de", "Vom 3. bis 5. Mai.", "From May 3 to 5."),
            ("de", "Im 19. Jahrhundert.", "In the 19th century."),
            ("de", "In den 80er-Jahren.", "In the 1980s."),
            ("de", "Im 1. Weltkrieg fielen 80.", "In the Great War 80 fell."),
            ("en", "It opened in May 2019.", "Opened 05/2019."),
        ],
    );
}

#[test]
fn money_is_read_with_codes_abbreviations_and_cents() {
    assert_all(
        Verdict::Pass,
        &[
            ("en", "It raised USD 4.5 million.", "It raised $4.5M."),
            ("en", "It raised EUR4.5m.", "It raised €4.5 million."),
            ("en", "It paid 45 cents a share.", "It paid $0.45 a share."),
            ("en", "It paid $0.45 a share.", "It paid 45 cents a share."),
            ("en", "It costs 50p.", "It costs 50 pence."),
            ("en", "It lost $4 million.", "Net income was $(4) million."),
            ("es", "Ganó 3.500 millones de euros.", "It earned €3.5bn."),
            ("es", "Ganó 3,5 M€.", "It earned €3.5 million."),
            ("es", "Ganó 3,5 MM de dólares.", "It earned $3.5 million."),
            ("es", "Ganó US$ 1,2 billones.", "It earned $1.2 trillion."),
            ("pt", "Custou R$ 2,5 bi.", "It cost 2.5 billion reais."),
            ("pt", "Custou R$ 1,2 tri.", "It cost 1.2 trillion reais."),
            ("fr", "Il a coûté 3,5 Md€.", "It cost €3.5bn."),
            ("fr", "Il a coûté 3,5 Mds $.", "It cost $3.5bn."),
            ("fr", "Il a coûté 40 k€.", "It cost €40,000."),
            ("fr", "Il a coûté 3 millions d’euros.", "It cost €3m."),
            ("de", "Es kostete 3,5 Mrd. Euro.", "It cost €3.5bn."),
            ("de", "Es kostete 12,- Euro.", "It cost €12."),
            ("de", "Es kostete 1'250 Franken.", "It cost CHF 1,250."),
            ("de", "Ein 5-Millionen-Euro-Projekt.", "A €5m project."),
        ],
    );
}

#[test]
fn scores_rates_and_measures_are_read_in_each_style() {
    assert_all(
        Verdict::Pass,
        &[
            ("en", "Rates rose 25 basis points.", "Rates rose 0.25 percentage points."),
            ("en", "Rates rose 25bp.", "Rates rose 25 basis points."),
            ("en", "Add 2 tablespoons of salt.", "Add 2 tbsp salt."),
            ("en", "Bake at 180°C.", "Bake at 350°F."),
            ("en", "Bake at 220°C.", "Bake at 425°F."),
            ("en", "They won 3-0.", "They won three-nil."),
            ("en", "The model has 7 billion parameters.", "The 7B model."),
            ("en", "It has 128,000 tokens.", "It has a 128K context."),
            ("en", "It is 3 times faster.", "It is 3x faster."),
            ("en", "Traffic rose 10x.", "Traffic rose ten-fold."),
            ("en", "Traffic rose 5x.", "Traffic rose fivefold."),
            ("es", "Ganó 3'5 millones.", "It earned 3.5 million."),
            ("es", "Subió 0,25 puntos.", "It rose 0.25 percentage points."),
            ("es", "Subió 25 pb.", "It rose 25 basis points."),
            ("es", "Hizo 5 grados bajo cero.", "It was -5C."),
            ("es", "Quedó en el puesto 12.", "She finished 12th."),
            ("es", "Quedó duodécima.", "She finished 12th."),
            ("es", "Tiene 3 ha.", "It has 3 hectares."),
            ("es", "Son 40 t de trigo.", "It is 40 tonnes of wheat."),
            ("es", "Llegó un centenar de personas.", "About 100 people came."),
            ("pt", "São 12 quilômetros.", "It is 12 km."),
            ("pt", "São 500 mililitros.", "It is 0.5 litres."),
            ("pt", "São dezesseis casos.", "There are 16 cases."),
            ("pt", "São catorze mil casos.", "There are 14,000 cases."),
            ("pt", "Gera 5 megawatts.", "It makes 5 MW."),
            ("pt", "Caiu 3 pontos.", "It fell 3 percentage points."),
            ("fr", "Il y a 12 500 cas.", "There are 12,500 cases."),
            ("fr", "Il fait moins 5 degrés.", "It is -5 degrees."),
            ("fr", "Il roule à 130 km/h.", "It does 80 mph."),
            ("de", "Sie gewannen 3:1.", "They won 3-1."),
            ("de", "Sie gewannen 21:17.", "They won 21-17."),
            ("de", "Sie gewannen 102:98.", "They won 102-98."),
            ("de", "Der 23-Jährige kam.", "The 23-year-old came."),
            ("de", "Es sind 80 qm.", "It is 80 square metres."),
            ("de", "Es dauert 3 Std.", "It takes 180 minutes."),
        ],
    );
}

#[test]
fn a_source_may_spell_a_number_in_one_word_of_its_own_language() {
    for (lang, draft, source) in [
        ("fr", "Il y a environ 30 morts.", "Il y a une trentaine de morts."),
        ("de", "Es kamen 1,5 Millionen.", "Es kamen anderthalb Millionen."),
        ("de", "Es kamen 2,5 Millionen.", "Es kamen zweieinhalb Millionen."),
        ("de", "Das 12-jährige Kind.", "Das zwölfjährige Kind."),
    ] {
        let outcome = judged(&linking(lang, draft), &[page(URL, &format!("<html lang={lang}><body>{source}"))]);
        assert_eq!((outcome.verdict(), outcome.examined), (Verdict::Pass, 1), "{draft}");
    }
}

#[test]
fn another_figure_in_one_of_these_styles_is_stopped() {
    assert_all(
        Verdict::Fail,
        &[
            ("en", "She won in 2:14:09.", "She won in 2:14:04."),
            ("en", "The lap took 1:23.456.", "The lap took 1:23.856."),
            ("en", "Sales rose in Q2 2024.", "Sales rose in Q3 2024."),
            ("en", "Sales rose in FY2023.", "Sales rose in FY2024."),
            ("en", "It raised SEK 40 million.", "It raised NOK 40 million."),
            ("en", "It raised HK$40 million.", "It raised £40 million."),
            ("en", "It raised 40 million zloty.", "It raised 40 million euros."),
            ("en", "Add 2 tbsp of salt.", "Add 2 tsp of salt."),
            ("en", "They won 3-1.", "They won 3-2 after 1 goal was ruled out."),
            ("en", "It uses 16 GB.", "It uses 16 MB."),
            ("es", "Hizo 5 grados bajo cero.", "It was +5C."),
            ("fr", "Il date du XVIIIᵉ siècle.", "It is 19th-century."),
            ("fr", "Il y a une trentaine de morts.", "There are 12 dead."),
            ("de", "Es kamen zweieinhalb Millionen.", "3 million came."),
            ("en", "She is 1.95 m tall.", "She is 6 ft 2 in tall."),
            ("en", "It took 1 hour 45 minutes.", "It took 90 minutes."),
            ("en", "25% of adults smoke.", "One in five adults smoke."),
            ("en", "She is 5 ft 10 in tall.", "She is 6 ft tall."),
            ("en", "It paid 54 cents.", "It paid $0.45."),
            ("en", "Nearly 900 swam.", "In all, 831 swam."),
            ("es", "Está a 400 km.", "It is 200 miles away."),
        ],
    );
}

#[test]
fn a_conversion_may_be_as_round_as_its_source() {
    assert_all(
        Verdict::Pass,
        &[
            ("es", "Está a 300 km.", "It is 200 miles away."),
            ("fr", "Le train roule à 105 km/h.", "The train does 66 mph."),
            ("es", "La sima llega a 940 metros.", "The shaft ends at -940 metres."),
        ],
    );
}

#[test]
fn a_month_beside_a_year_needs_a_source_too() {
    assert_eq!(
        objections(&against("en", "The mill shut in April 2011.", "The mill shut in August 2011.")),
        ["April 2011"]
    );
    assert_all(
        Verdict::Pass,
        &[
            ("es", "Cerró en abril de 2011.", "It shut on April 9. That was 2011."),
            ("en", "It shut in April 2011.", "Shut: 2011-04-09"),
        ],
    );
}
