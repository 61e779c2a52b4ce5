//! Labels, HTTP statuses and URLs need no source, but the counts that look like them do.

use super::marked::assert_read;

#[test]
fn a_small_number_after_a_word_such_as_step_is_a_label() {
    assert_read("en", &["Go back to step <4>.", "Then Table <2> lists them.", "It ends with chapter <30>."]);
    assert_read(
        "de",
        &[
            "Das zeigt Tabelle <2> deutlich.",
            "Schritt <4> Teig kneten",
            "| a | b |\n|-|-|\n| Nach Schritt <4> | Teig |",
        ],
    );
}

#[test]
fn a_number_that_is_large_or_counts_something_is_no_label() {
    assert_read(
        "en",
        &[
            "They put the figure [31] higher.",
            "Take for example [25] farms.",
            "Take for example [25] people.",
            "It ends with chapter [twelve].",
        ],
    );
    assert_read("de", &["Es brannten zum Beispiel [25] Häuser."]);
}

#[test]
fn a_status_code_is_skipped_beside_a_word_that_makes_it_one() {
    assert_read(
        "en",
        &[
            "It answers <200> OK.",
            "It shows a <404> page.",
            "It logs <429> errors.",
            "It fails with error <500>.",
            "| a | b |\n|-|-|\n| Status <503> | retries |",
            "| a | b |\n|-|-|\n| Status <503> | people wait |",
        ],
    );
}

#[test]
fn the_same_number_is_checked_where_it_may_count() {
    assert_read(
        "en",
        &[
            "The total was [404].",
            "They rescued [404] sheep.",
            "It logs [500] errors.",
            "It is a [500] page report.",
            "By that error [404] voters were lost.",
            "It fails with error [517].",
            "| a | b |\n|-|-|\n| [404] | OK |",
        ],
    );
}

#[test]
fn a_url_is_listed_as_skipped_only_if_it_holds_digits() {
    assert_read("en", &["See <example.test/2019/45> for more.", "See example.test/about for more."]);
}
