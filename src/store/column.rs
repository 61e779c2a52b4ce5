//! Between the domain's values and columns.

use std::str::FromStr;

use sqlx::Row;
use sqlx::postgres::PgRow;

/// One field of every item, as the array that `unnest` turns back into a column.
pub fn column<'a, I, T>(items: &'a [I], field: impl Fn(&'a I) -> T) -> Vec<T> {
    items.iter().map(field).collect()
}

/// An enum that is stored by its name.
pub fn named<T: FromStr<Err = strum::ParseError>>(row: &PgRow, column: &str) -> sqlx::Result<T> {
    row.try_get::<&str, _>(column)?.parse().map_err(|error| sqlx::Error::Decode(Box::new(error)))
}
