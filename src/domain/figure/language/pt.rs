use std::sync::OnceLock;

use super::Meaning::*;
use super::{HalfDay, Hedge, Language};
use crate::domain::figure::unit::*;

#[rustfmt::skip]
pub static PORTUGUESE: Language = Language {
    code: "pt",
    decimal_mark: ',',
    month_first: false,
    capitalises_nouns: false,
    speller: text2num::Language::portugese,
    number_stems: "zero dois duas tres quat cinc cinq seis sete oito nove dez onze doze trez cato quin deze deza dezo vint trin \
        quar sess oite cem cent duze mil prim segu terc sext seti oita nono nona deci vige trig quad sexa sept octo",
    function_words: "o a os as um uma de do da dos das em no na nos nas ao aos com por pelo pela para e ou que se seu sua é \
        são foi foram tem têm como mas mais não este esta entre sobre desde também está",
    months: "janeiro, jan(.); fevereiro, fev(.); março, mar.; abril, abr(.); maio, mai.; junho, jun(.); julho, jul(.); \
        agosto, ago(.); setembro, set.; outubro, out.; novembro, nov(.); dezembro, dez.",
    weekdays: "segunda-feira; terça-feira; quarta-feira; quinta-feira; sexta-feira; sábado(s); domingo(s)",
    phrases: &[
        (Scale(3), "mil"), (Scale(6), "milhão, milhões, mi"), (Scale(9), "bilhão, bilhões, bi, milhares de milhões"),
        (Scale(12), "bilião, biliões, trilhão, trilhões, tri"),
        (Thousands, "milhares"),
        (Hedge(Hedge::About), "cerca de, aproximadamente, uns, umas, em torno de, por volta de, perto de"),
        (Hedge(Hedge::Over), "mais de, mais do que, pelo menos, ao menos, no mínimo, acima de, superior a, superiores a"),
        (Hedge(Hedge::Under), "menos de, abaixo de, inferior a, inferiores a"), (Hedge(Hedge::Nearly), "quase"),
        (Hedge(Hedge::UpTo), "até, no máximo"), (TrailingHedge(Hedge::Over), "ou mais"),
        (Fall, "caiu, caíram, queda(s), desceu, desceram, descida, baixou, recuo(u), perda(s), perdeu, menos, redução, \
            diminuiu, diminuíram, negativo(s), défice, déficit"),
        (Group(12), "dúzia(s)"), (Group(10), "dezena(s)"), (Group(100), "centena(s)"),
        (Implies(2, Some(&TIMES)), "dobro, duplicou"), (Implies(3, Some(&TIMES)), "triplo, triplicou"),
        (Implies(50, Some(&PERCENT)), "metade"), (Implies(2, None), "ambos, ambas"), (Fortnight, "15 dias, quinze dias"),
        (Idiom, "por cento, segundos"),
        (One, "um, uma"), (Several, "vários, várias, alguns, algumas"), (Half, "meio, meia"), (AndAHalf, "e meio, e meia"),
        (Point, "vírgula"), (OrdinalEnding, "o, a"),
        (To, "a, ao, até, para"), (And, "e, ou"), (Between, "entre"), (Of, "de"), (The, "o, os, as"),
        (In, "em, desde, durante, ano"), (DecadeBefore, "anos, década de"), (Century, "século(s), séc."), (At, "às, pelas, das"),
        (Clock(HalfDay::Morning), "am, da manhã, da madrugada"), (Clock(HalfDay::Afternoon), "da tarde"),
        (Clock(HalfDay::Night), "da noite"), (Unit(&NAUTICAL_MILE), "milhas náuticas"), (Unit(&LIGHT_YEAR), "anos-luz, anos luz"),
        (Hour(12), "meio-dia"), (Hour(0), "meia-noite"), (Aged, "idade de"),
        (Part(3), "terço(s)"), (Part(4), "quarto(s)"), (Part(5), "quinto(s)"), (OutOf, "em cada, de cada, a cada"),
        (BelowZero, "abaixo de zero"), (Quarter, "T"), (Idiom, "1ª guerra mundial, 2ª guerra mundial"),
        (Label, "passo(s), etapa, figura, tabela, opção, dica, exemplo, método, pergunta, capítulo, secção, seção, parte, \
            fase, lição, padrão, anexo"),
        (Naming, "versão"), (Status, "código, erro(s), estado, resposta, página"), (Abbreviation, "sr, sra, dr, dra, pág"),

        (Unit(&PERCENT), "por cento"), (Unit(&POINT), "pontos percentuais, ponto percentual"),
        (Unit(&BASIS_POINT), "pontos base, pontos-base"), (Unit(&TIMES), "vezes"),
        (Unit(&DOLLAR), "dólar(es)"), (Unit(&REAL), "reais"), (Unit(&STERLING), "libra(s), libras esterlinas"),
        (Unit(&POUND), "libra(s)"), (Unit(&YEN), "iene(s)"), (Unit(&RUPEE), "rupia(s)"), (Unit(&FRANC), "francos"),
        (Unit(&CENT), "cêntimo(s), centavo(s)"),
        (Unit(&MILLISECOND), "milissegundo(s)"), (Unit(&SECOND), "segundo(s)"), (Unit(&MINUTE), "minuto(s)"),
        (Unit(&HOUR), "hora(s)"), (Unit(&DAY), "dia(s)"), (Unit(&WEEK), "semana(s)"), (Unit(&MONTH), "mês, meses"),
        (Unit(&YEAR), "ano(s)"), (Unit(&DECADE), "década(s)"), (Unit(&CENTURY), "século(s)"),
        (Unit(&MILLIMETRE), "milímetro(s)"), (Unit(&CENTIMETRE), "centímetro(s)"), (Unit(&METRE), "metro(s)"),
        (Unit(&KILOMETRE), "quilómetro(s)"), (Unit(&INCH), "polegada(s)"), (Unit(&FOOT), "pé(s)"), (Unit(&YARD), "jarda(s)"),
        (Unit(&MILE), "milha(s)"), (Unit(&SQUARE_METRE), "metros quadrados"), (Unit(&SQUARE_KILOMETRE), "quilómetros quadrados"),
        (Unit(&SQUARE_FOOT), "pés quadrados"), (Unit(&SQUARE_MILE), "milhas quadradas"), (Unit(&HECTARE), "hectare(s)"),
        (Unit(&LITRE), "litro(s)"), (Unit(&CUBIC_METRE), "metros cúbicos"), (Unit(&GALLON), "galão, galões"),
        (Unit(&GRAM), "grama(s)"), (Unit(&KILOGRAM), "quilo(s), quilograma(s)"), (Unit(&TONNE), "tonelada(s)"),
        (Unit(&OUNCE), "onça(s)"), (Unit(&KM_PER_HOUR), "quilómetros por hora, km por hora"),
        (Unit(&MILE_PER_HOUR), "milhas por hora"), (Unit(&CELSIUS), "graus celsius, graus centígrados"),
        (Unit(&FAHRENHEIT), "graus fahrenheit"), (Unit(&DEGREE), "grau(s)"),
        (Unit(&MILLILITRE), "mililitro(s)"), (Unit(&MILLIGRAM), "miligrama(s)"),
        (Unit(&TEASPOON), "colher de chá, colheres de chá"), (Unit(&TABLESPOON), "colher de sopa, colheres de sopa"),
        (Unit(&CUP), "xícara(s), chávena(s)"),
        (Unit(&KILOCALORIE), "caloria(s), quilocaloria(s)"), (Unit(&MILLIAMPERE), "miliampere(s)"), (Unit(&MILLIBAR), "milibar(es)"),
        (Unit(&AMPERE_HOUR), "amperes-hora"), (Unit(&MILLIAMPERE_HOUR), "miliamperes-hora"), (Unit(&BAR), "bares de pressão"),
        (Unit(&PIXEL), "píxeis"), (Unit(&MEGAPIXEL), "megapíxeis"), (Unit(&DECIBEL), "decibéis"), (Unit(&RPM), "rotações por minuto"),
        (Unit(&FRAME_RATE), "quadros por segundo, fotogramas por segundo"), (Unit(&PPM), "partes por milhão"),
        (Unit(&MICROGRAM), "micrograma(s)"), (Unit(&MICROMETRE), "micrómetro(s)"),
        (Unit(&CENTILITRE), "centilitro(s)"), (Unit(&MILLILITRE), "centímetros cúbicos"),
        (Unit(&MILE_PER_GALLON), "milhas por galão"),
    ],
    lexicon: OnceLock::new(),
};
