//! Dates as people and site generators write them in front matter.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime};

use super::{Invalid, WrittenDate};

const DAYS: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d-%B-%Y",
    "%B %d %Y",
    "%A %d %B %Y",
    "%A %B %d %Y",
    "%d de %B de %Y",
];
/// Each is read both ways, and counts only if the two readings do not disagree.
const DAY_OR_MONTH_FIRST: [[&str; 2]; 2] = [["%d/%m/%Y", "%m/%d/%Y"], ["%d-%m-%Y", "%m-%d-%Y"]];
const TIMES: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const SPANISH_MONTHS: [&str; 12] = [
    "enero",
    "febrero",
    "marzo",
    "abril",
    "mayo",
    "junio",
    "julio",
    "agosto",
    "septiembre",
    "octubre",
    "noviembre",
    "diciembre",
];
/// Eleventy's ways to say "ask the file system".
const NOT_DATES: [&str; 4] = ["created", "last modified", "git created", "git last modified"];

/// A two-digit year would be read as one in antiquity, and the last day of 9999 is in 10000 somewhere.
const YEARS: std::ops::Range<i32> = 1000..9999;

pub fn parse(written: &str) -> Result<Option<WrittenDate>, Invalid> {
    if NOT_DATES.contains(&written.to_lowercase().as_str()) {
        return Ok(None);
    }
    if let Some(instant) = DateTime::parse_from_rfc2822(written).ok().filter(|instant| YEARS.contains(&instant.year()))
    {
        return Ok(Some(WrittenDate::Instant(instant)));
    }
    let plain = plain(written);
    let read = |format: &str| {
        let (day, rest) = NaiveDate::parse_and_remainder(&plain, format).ok()?;
        YEARS.contains(&day.year()).then(|| with_time(day, rest))?
    };
    if let Some(date) = DAYS.into_iter().find_map(read) {
        return Ok(Some(date));
    }
    let message = match DAY_OR_MONTH_FIRST.map(|formats| formats.map(read)).into_iter().find(|pair| pair != &[None; 2])
    {
        Some([Some(one), Some(other)]) if one != other => format!("`{written}` could have the day or the month first"),
        Some([one, other]) => return Ok(one.or(other)),
        None => format!("`{written}` is not a date"),
    };
    Err(Invalid::new(message, "write it as `2026-03-31`, `2026-03-31 09:00` or `2026-03-31T09:00:00+02:00`"))
}

/// Lower case, single spaces, and no commas, ordinal endings or Spanish month names.
fn plain(written: &str) -> String {
    let lower = written.to_lowercase().replace(',', " ");
    let words = lower.split_whitespace().filter(|&word| word != "at").map(|word| {
        if let Some(month) = SPANISH_MONTHS.iter().position(|&name| name == word) {
            return chrono::Month::try_from(month as u8 + 1).map_or(word, |month| month.name());
        }
        let ordinal = ["st", "nd", "rd", "th"].into_iter().find_map(|ending| word.strip_suffix(ending));
        ordinal.filter(|day| day.parse::<u8>().is_ok()).unwrap_or(word)
    });
    words.collect::<Vec<_>>().join(" ")
}

fn with_time(day: NaiveDate, rest: &str) -> Option<WrittenDate> {
    if rest.is_empty() {
        return Some(WrittenDate::Local(day.into()));
    }
    let rest = rest.strip_prefix(['t', ' '])?;
    let (time, zone) = TIMES.into_iter().find_map(|format| NaiveTime::parse_and_remainder(rest, format).ok())?;
    // Go prints a zone's name after its offset, and the offset is enough.
    let offset = match zone.split_whitespace().next() {
        None => return Some(WrittenDate::Local(day.and_time(time))),
        Some("z" | "utc" | "gmt") => FixedOffset::east_opt(0)?,
        Some(offset) => offset.parse().or_else(|_| format!("{offset}:00").parse()).ok()?,
    };
    day.and_time(time).and_local_timezone(offset).single().map(WrittenDate::Instant)
}

/// The date and the rest of a name such as `2024-03-09-slug`.
pub fn split_date(name: &str) -> Option<(NaiveDate, &str)> {
    let (date, rest) = NaiveDate::parse_and_remainder(name, "%Y-%m-%d").ok()?;
    Some((date, rest.strip_prefix('-').filter(|_| date.year() > 999)?))
}
