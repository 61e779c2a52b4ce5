//! Batches go through the database a chunk at a time: few statements, and bounded memory.

pub const ROWS: i64 = 1000;
pub const BYTES: i64 = 16 << 20;
/// Files are read a few at a time, since their images may be large.
pub const FILES: usize = 20;

/// Cuts `items` to those that fit in one chunk. The first always does.
pub fn fit<T>(mut items: Vec<T>, size: impl Fn(&T) -> i64) -> Vec<T> {
    let mut total = 0;
    let fitting = items.iter().take_while(|item| {
        total += size(item);
        total <= BYTES
    });
    let count = fitting.count().max(1);
    items.truncate(count);
    items
}
