//! A cell speaks of its own column and row.

use super::series::assert_states;
use super::{article, judged, objections, page};

const PORTS: [(&str, &str); 12] = [
    ("facts/f.csv", "sep=;\nbarcos;ingresos;puerto\n1412;2400,5;Vigo\n388;910,25;Cádiz\n"),
    ("facts/f.csv", "Tráfico anual;;\n;;\nbarcos;ingresos;puerto\n1412;2400,5;Vigo\n388;910,25;Cádiz\n"),
    ("facts/f.csv", "ingresos,barcos,puerto\n2400.5,1412,Vigo\n910.25,388,Cádiz\n"),
    ("facts/f.csv", "puerto,barcos,ingresos\nCádiz,388,910.25\nVigo,1412,2400.5\n"),
    (
        "facts/f.csv",
        "\u{FEFF}barcos;puerto;notas;ingresos\r\n1.412;Vigo;;2.400,5\r\n388;Cádiz;\"en\nobras\";910,25\r\n",
    ),
    ("facts/f.csv", "ingresos,barcos,puerto\n\"2400,5\",1412,Vigo\n\"910,25\",388,Cádiz\n"),
    ("facts/f.csv", ",Vigo,Cádiz\nbarcos,1412,388\ningresos,2400.5,910.25\n"),
    (
        "facts/f.json",
        r#"[{"ingresos":2400.5,"barcos":1412,"puerto":"Vigo"},{"ingresos":910.25,"barcos":388,"puerto":"Cádiz"}]"#,
    ),
    ("facts/f.json", r#"{"Vigo":{"ingresos":2400.5,"barcos":1412},"Cádiz":{"ingresos":910.25,"barcos":388}}"#),
    (
        "facts/f.json",
        r#"[{"datos":{"totalIngresos":2400.5,"total_barcos":1412},"puerto":"Vigo"},
            {"datos":{"totalIngresos":910.25,"total_barcos":388},"puerto":"Cádiz"}]"#,
    ),
    (
        "facts/f.md",
        "# Puertos\n\n| ingresos | notas | barcos | puerto |\n|--|--|--|--|\n| 2400,5 | | 1412 | Vigo |\n| 910,25 | | 388 | Cádiz |\n",
    ),
    (
        "https://source.test/ports",
        "<table><tr><th>ingresos<th>barcos<th>puerto<tr><td>2400.5<td>1412<td>Vigo<tr><td>910.25<td>388<td>Cádiz</table>",
    ),
];

fn stopped(draft: &str, (path, data): (&str, &str)) -> Vec<String> {
    let draft = article(&format!("title: Puertos\nlang: es\nsources: [{path}]"), draft);
    objections(&judged(&draft, &[page(path, data)])).into_iter().map(String::from).collect()
}

#[test]
fn a_true_sentence_passes_whatever_the_format_and_the_order_of_columns() {
    for draft in [
        "Cádiz recibió 388 barcos.",
        "Cádiz tuvo ingresos de 910,25.",
        "Llegaron 388 barcos a Cádiz y 1.412 a Vigo.",
        "Vigo recibió 1.412 barcos y Cádiz, 388.",
        "Vigo y Cádiz recibieron 1.412 y 388 barcos.",
        "Cádiz, a diferencia de Vigo, recibió 388 barcos.",
        "Vigo va primero. Cádiz ingresó 910,25 euros con 388 barcos.",
        "Los ingresos crecen. Cádiz recibió 388 buques.",
        "- Vigo: 1.412 barcos\n- Cádiz: 388 barcos",
        "| Puerto | Barcos | Ingresos |\n|--|--|--|\n| Vigo | 1.412 | 2.400,5 |\n| Cádiz | 388 | 910,25 |",
    ] {
        for facts in PORTS {
            assert_eq!(stopped(draft, facts), [""; 0], "{draft} against {facts:?}");
        }
    }
}

#[test]
fn a_figure_from_another_column_or_row_is_stopped() {
    for (draft, wrong) in [
        ("Cádiz recibió 910,25 barcos.", &["910,25"][..]),
        ("Cádiz tuvo ingresos de 388.", &["388"]),
        ("Vigo recibió 388 barcos.", &["388"]),
        ("Cádiz es pequeño. Recibió 1.412 barcos.", &["1.412"]),
        ("Vigo recibió 388 barcos y Cádiz recibió 1.412.", &["388", "1.412"]),
        ("| Puerto | Barcos | Ingresos |\n|--|--|--|\n| Cádiz | 910,25 | 388 |", &["910,25", "388"]),
    ] {
        for facts in PORTS {
            assert_eq!(stopped(draft, facts), wrong, "{draft} against {facts:?}");
        }
    }
}

#[test]
fn a_year_or_a_month_names_a_row_or_a_column() {
    for data in ["año,visitas\n2023,640\n2024,715\n", "dato,2023,2024\nvisitas,640,715\n"] {
        assert!(stopped("En 2023 hubo 640 visitas y en 2024, 715.", ("facts/f.csv", data)).is_empty(), "{data}");
        assert!(stopped("En 2023 hubo 715 visitas.", ("facts/f.csv", data)).contains(&"715".into()), "{data}");
    }
    let months = ("facts/f.csv", "visitas,mes\n640,enero\n715,febrero\n");
    assert!(stopped("En febrero hubo 715 visitas.", months).is_empty());
    assert_eq!(stopped("En enero hubo 715 visitas.", months), ["715"]);
}

#[test]
fn a_row_is_found_in_a_long_wide_file() {
    let row = |n: u32| format!("{},7,8,9,7,8,9,{}\n", 3000 + n, if n == 400 { "Cádiz" } else { "otro" });
    let data = format!("barcos,b,c,d,f,g,h,puerto\n{}", (0..900).map(row).collect::<String>());
    assert!(stopped("Cádiz recibió 3400 barcos.", ("facts/f.csv", &data)).is_empty());
    assert_eq!(stopped("Cádiz recibió 3401 barcos.", ("facts/f.csv", &data)), ["3401"]);
}

#[test]
fn a_scale_at_the_head_of_a_column_applies_to_that_column_alone() {
    for head in ["ingresos (millones)", "ingresos_millones", "ingresos M€"] {
        let data = format!("puerto,{head},barcos\nCádiz,910.25,388\n");
        assert!(stopped("Cádiz ingresó 910,25 millones de euros.", ("facts/f.csv", &data)).is_empty(), "{head}");
        assert_eq!(stopped("Cádiz recibió 388 millones de barcos.", ("facts/f.csv", &data)), ["388 millones"]);
    }
}

#[test]
fn a_number_that_opens_a_row_names_it() {
    let runs = ("facts/f.csv", "hilos,latencia\n16,120\n32,185\n");
    assert!(stopped("Con 16 hilos la latencia fue de 120 ms.", runs).is_empty());
    assert!(stopped("Con 16 hilos la latencia fue de 185 ms.", runs).contains(&"185 ms".into()));
}

#[test]
fn a_year_or_a_time_names_its_row_from_any_column() {
    let years = ("facts/f.csv", "visitas,año\n640,2023\n715,2024\n");
    assert!(stopped("En 2024 hubo 715 visitas.", years).is_empty());
    assert!(stopped("En 2023 hubo 715 visitas.", years).contains(&"715".into()));
    let times = ("facts/f.md", "| hora | visitas |\n|--|--|\n| 09:15 | 640 |\n| 17:45 | 715 |\n");
    assert!(stopped("A las 17:45 hubo 715 visitas.", times).is_empty());
    assert!(stopped("A las 09:15 hubo 715 visitas.", times).contains(&"715".into()));
}

#[test]
fn a_figure_belongs_to_the_subject_of_its_own_clause() {
    for (right, wrong) in [
        ("Vigo crece, Cádiz recibió 388 barcos.", "Vigo crece, Cádiz recibió 1.412 barcos."),
        ("Crece Vigo, 388 barcos llegaron a Cádiz.", "Crece Vigo, 1.412 barcos llegaron a Cádiz."),
    ] {
        assert!(stopped(right, PORTS[0]).is_empty(), "{right}");
        assert_eq!(stopped(wrong, PORTS[0]), ["1.412"], "{wrong}");
    }
}

#[test]
fn a_cell_that_holds_sentences_is_read_as_prose() {
    let layout =
        "<table><tr><td>Menu<td>News<tr><td>Courts<td>He faced 165 counts. The jury heard 92 witnesses.</table>";
    assert_states(&[(layout, "The jury heard 92 witnesses.", "The jury heard 165 witnesses.")]);
}

#[test]
fn only_a_per_cent_or_a_scale_at_the_head_changes_the_numbers_below() {
    let table = |head, cell| format!("<table><tr><th>Port<th>{head}<tr><td>Vigo<td>{cell}</table>");
    assert_states(&[
        (&table("Visitors (thousands)", "640"), "Vigo had 640,000.", "Vigo had 640 million."),
        (&table("Visitors (thousands)", "1995"), "Vigo had 2 million.", "Vigo had 3 million."),
        (&table("Sales ($m)", "640"), "Vigo sold $640 million.", "Vigo sold $640 billion."),
        (&table("Quay (m)", "640"), "Vigo has 640 m.", "Vigo has 640 million."),
        (&table("Catch (kg)", "64"), "Vigo caught 64 kg.", "Vigo caught 64%."),
        (&table("Sales (thousands)", "2 million"), "Vigo sold 2 million.", "Vigo sold 2 billion."),
        (&table("Share (%)", "due 3 May"), "It is due on 3 May.", "Vigo has 3%."),
    ]);
}

#[test]
fn a_head_speaks_for_its_own_table_and_for_no_value_with_another_name() {
    let two = "<table><tr><th>Port<th>Share (%)<tr><td>Vigo<td>61</table><p>Traffic follows.\
        <table><tr><th>Port<th>Ships<tr><td>Vigo<td>38</table>";
    assert_states(&[(two, "Vigo has a share of 61%.", "Vigo has 38%.")]);
    assert!(stopped("Vigo tiene el 61 %.", ("facts/f.md", "| puerto | % |\n|--|--|\n| Vigo | 61 |\n")).is_empty());
    let records = ("facts/f.json", r#"[{"cuota %": 61}, {"barcos": 38}]"#);
    assert_eq!(stopped("Tiene el 61 %, no el 38 %.", records), ["38 %"]);
}
