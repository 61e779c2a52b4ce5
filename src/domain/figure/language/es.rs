use std::sync::OnceLock;

use super::Meaning::*;
use super::{HalfDay, Hedge, Language};
use crate::domain::figure::unit::*;

#[rustfmt::skip]
pub static SPANISH: Language = Language {
    code: "es",
    decimal_mark: ',',
    month_first: false,
    capitalises_nouns: false,
    speller: text2num::Language::spanish,
    number_stems: "cero uno dos tres cuat cinc seis siet ocho nuev diez once doce trec cato quin diec vein trei cuar sese \
        sete oche nove cien dosc mil prim segu terc sext sept octa deci unde duod vige trig cuad sexa octo \
        nona cent",
    function_words: "el la los las un una unos unas de del a al en con por para y e o u que se su sus es son fue fueron ha \
        han había lo le como pero más no este esta entre sobre desde tras también está tiene",
    months: "enero, ene(.); febrero, feb(.); marzo, mar.; abril, abr(.); mayo, may.; junio, jun(.); julio, jul(.); \
        agosto, ago(.); septiembre, setiembre, sep(.|t|t.); octubre, oct(.); noviembre, nov(.); diciembre, dic(.)",
    weekdays: "lunes; martes; miércoles; jueves; viernes; sábado(s); domingo(s)",
    phrases: &[
        (Scale(3), "mil"), (Scale(6), "millón, millones, mill(.), mdd, mdp"), (Scale(9), "millardo(s), miles de millones"),
        (Scale(12), "billón, billones"), (Scale(18), "trillón, trillones"),
        (Thousands, "en miles, miles de euros, miles de dólares"),
        (Hedge(Hedge::About), "unos, unas, alrededor de(l), aproximadamente, cerca de(l), en torno a(l), ronda(n|ba)"),
        (Hedge(Hedge::Over), "más de(l), al menos, por lo menos, como mínimo, por encima de(l), superior a(l), \
            superiores a(l), supera(n|ron|ndo), superó, no menos de, mayores de"),
        (Hedge(Hedge::Under), "menos de(l), por debajo de(l), inferior a(l), inferiores a(l), menores de"),
        (Hedge(Hedge::Nearly), "casi, poco menos de(l), roza(n)"),
        (Hedge(Hedge::UpTo), "hasta, como máximo, no más de(l), un máximo de"),
        (TrailingHedge(Hedge::Over), "o más"), (TrailingHedge(Hedge::UpTo), "o menos"),
        (Fall, "cayó, cayeron, cae(n|r), caída(s), caído, bajó, bajaron, baja(n|r|da|do), descenso(s), descendió, descendieron, \
            disminución, disminuyó, disminuyeron, pérdida(s), perdió, pierde(n), menos, reducción, redujo, reduce(n), \
            retroceso, retrocedió, recorte, déficit, negativo(s), disminuye(n|ndo), desciende(n), retrocede(n), retrocedieron, redujeron, reducido, perdieron, bajando, cayendo, \
            desplome, profundidad, bajo cero, inferior(es), menor(es), contracción, contrajo"),
        (Number(21), "veintiún"), (Group(12), "docena(s)"), (Group(10), "decena(s)"), (Group(20), "veintena"),
        (Group(30), "treintena"), (Group(40), "cuarentena de"), (Group(50), "cincuentena"), (Group(15), "quincena de"),
        (Group(100), "centenar"), (Group(1000), "millar"),
        (Implies(2, Some(&TIMES)), "doble, duplica(n|r|do), duplicó"), (Implies(3, Some(&TIMES)), "triple, triplica(n|r|do), triplicó"),
        (Implies(50, Some(&PERCENT)), "mitad"),
        (Implies(2, None), "ambos, ambas, par, segundo"), (Implies(1, Some(&DECADE)), "década, decenio"),
        (Implies(5, Some(&YEAR)), "lustro"), (Implies(15, Some(&DAY)), "quincena"), (Implies(100, None), "centenario"),
        (Fortnight, "15 días, quince días"),
        (Idiom, "cientos, por ciento, por cien, unos, segundos, centavo(s), décimas, centésimas, mil gracias, miles"),
        (One, "un, una"), (Several, "varios, varias, pocos, pocas"), (Half, "medio, media"), (AndAHalf, "y medio, y media"),
        (Point, "coma, punto"), (OrdinalEnding, "o, a, er, .er, ro, do, to, mo, vo"),
        (To, "a, al, hasta"), (And, "y, o, u"), (Between, "entre"), (Of, "de, del"), (The, "el, la, los, las, un"),
        (In, "en, desde, durante, año"), (DecadeBefore, "años, década de(l), década de los"), (Century, "siglo(s)"),
        (At, "a las, a la, las"), (Clock(HalfDay::Morning), "am, de la mañana, de la madrugada"),
        (Clock(HalfDay::Afternoon), "de la tarde"), (Clock(HalfDay::Night), "de la noche"),
        (Clock(HalfDay::Unsaid), "en punto"),
        (Hour(12), "mediodía"), (Hour(0), "medianoche"), (Aged, "edad de"),
        (Part(3), "tercio(s), tercera parte, terceras partes"), (Part(4), "cuarto(s), cuarta parte, cuartas partes"),
        (Part(5), "quinta parte, quintas partes"), (Part(10), "décima parte"), (OutOf, "de cada"), (BelowZero, "bajo cero"),
        (Unit(&NAUTICAL_MILE), "milla náutica, millas náuticas"), (Unit(&LIGHT_YEAR), "año luz, años luz"),
        (Quarter, "T"), (Idiom, "1ª guerra mundial, 2ª guerra mundial"),
        (Label, "paso(s), figura, tabla, opción, consejo, ejemplo, método, pregunta, capítulo, sección, parte, fase, lección, \
            patrón, anexo, ejercicio"),
        (Naming, "versiones"), (Status, "código, estado, respuesta(s), errores, devuelve un, responde con un, página"),
        (Abbreviation, "sr, sra, dr, dra, núm, pág, aprox, ee, uu"),

        (Unit(&PERCENT), "por ciento, por cien, porciento"), (Unit(&POINT), "puntos porcentuales, punto porcentual"),
        (Unit(&BASIS_POINT), "puntos básicos, pb"), (Unit(&TIMES), "veces"),
        (Unit(&DOLLAR), "dólar(es)"), (Unit(&US_DOLLAR), "dólares estadounidenses"), (Unit(&REAL), "reales"),
        (Unit(&STERLING), "libra(s), libras esterlinas"), (Unit(&POUND), "libra(s)"), (Unit(&RUPEE), "rupia(s)"),
        (Unit(&FRANC), "francos"), (Unit(&ROUBLE), "rublo(s)"), (Unit(&CENT), "céntimo(s), centavo(s), penique(s)"),
        (Unit(&MICROSECOND), "microsegundo(s)"), (Unit(&MILLISECOND), "milisegundo(s)"), (Unit(&SECOND), "segundo(s)"),
        (Unit(&MINUTE), "minuto(s)"), (Unit(&HOUR), "hora(s)"), (Unit(&DAY), "día(s)"), (Unit(&WEEK), "semana(s)"),
        (Unit(&MONTH), "mes(es)"), (Unit(&YEAR), "año(s)"), (Unit(&DECADE), "década(s)"), (Unit(&CENTURY), "siglo(s)"),
        (Unit(&MILLIMETRE), "milímetro(s)"), (Unit(&CENTIMETRE), "centímetro(s)"), (Unit(&METRE), "metro(s)"),
        (Unit(&KILOMETRE), "kilómetro(s)"), (Unit(&INCH), "pulgada(s)"), (Unit(&FOOT), "pie(s)"), (Unit(&YARD), "yarda(s)"),
        (Unit(&MILE), "milla(s)"), (Unit(&SQUARE_METRE), "metros cuadrados"), (Unit(&SQUARE_KILOMETRE), "kilómetros cuadrados"),
        (Unit(&SQUARE_FOOT), "pies cuadrados"), (Unit(&SQUARE_MILE), "millas cuadradas"), (Unit(&HECTARE), "hectárea(s)"),
        (Unit(&MILLILITRE), "mililitro(s)"), (Unit(&LITRE), "litro(s)"), (Unit(&CUBIC_METRE), "metros cúbicos"),
        (Unit(&GALLON), "galón, galones"), (Unit(&MILLIGRAM), "miligramo(s)"), (Unit(&GRAM), "gramo(s)"),
        (Unit(&KILOGRAM), "kilogramo(s)"), (Unit(&TONNE), "tonelada(s)"), (Unit(&OUNCE), "onza(s)"),
        (Unit(&KM_PER_HOUR), "kilómetros por hora, km por hora"), (Unit(&MILE_PER_HOUR), "millas por hora"),
        (Unit(&METRE_PER_SECOND), "metros por segundo"), (Unit(&KNOT), "nudos"),
        (Unit(&CELSIUS), "grados celsius, grados centígrados"), (Unit(&FAHRENHEIT), "grados fahrenheit"), (Unit(&DEGREE), "grado(s)"),
        (Unit(&WATT), "vatio(s)"), (Unit(&KILOWATT), "kilovatio(s)"), (Unit(&MEGAWATT), "megavatio(s)"),
        (Unit(&GIGAWATT), "gigavatio(s)"), (Unit(&KILOWATT_HOUR), "kilovatios hora"), (Unit(&MEGAWATT_HOUR), "megavatios hora"),
        (Unit(&TEASPOON), "cucharadita(s)"), (Unit(&TABLESPOON), "cucharada(s)"), (Unit(&CUP), "taza(s)"),
        (Unit(&KILOCALORIE), "caloría(s), kilocaloría(s)"), (Unit(&KILOJOULE), "kilojulios"), (Unit(&VOLT), "voltio(s)"),
        (Unit(&KILOVOLT), "kilovoltio(s)"), (Unit(&AMPERE), "amperio(s)"), (Unit(&MILLIAMPERE), "miliamperio(s)"),
        (Unit(&AMPERE_HOUR), "amperios hora, amperios-hora"), (Unit(&MILLIAMPERE_HOUR), "miliamperios hora, miliamperios-hora"),
        (Unit(&MILLIBAR), "milibar(es)"), (Unit(&BAR), "bares de presión"), (Unit(&PSI), "libras por pulgada cuadrada"),
        (Unit(&PIXEL), "píxeles"), (Unit(&DECIBEL), "decibelio(s), decibeles"), (Unit(&RPM), "revoluciones por minuto"),
        (Unit(&FRAME_RATE), "fotogramas por segundo, cuadros por segundo, imágenes por segundo"), (Unit(&PPM), "partes por millón"),
        (Unit(&MICROGRAM), "microgramo(s)"), (Unit(&MICROMETRE), "micrómetro(s), micra(s)"),
        (Unit(&CENTILITRE), "centilitro(s)"), (Unit(&MILLILITRE), "centímetros cúbicos"),
        (Unit(&MILE_PER_GALLON), "millas por galón"),
    ],
    lexicon: OnceLock::new(),
};
