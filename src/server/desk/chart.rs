//! Publications by week, against the limit, as the geometry of an SVG.

use chrono::{Datelike, NaiveDate};

use crate::domain::language::Language;

const WIDTH: f64 = 320.0;
const TOP: f64 = 18.0;
const FLOOR: f64 = 104.0;

pub struct Chart {
    pub bars: Vec<Bar>,
    pub limit: u32,
    pub limit_y: f64,
}

pub struct Bar {
    pub centre: f64,
    pub y: f64,
    pub height: f64,
    pub count: u32,
    pub label: String,
    pub class: &'static str,
}

impl Chart {
    pub fn of(weeks: &[(NaiveDate, u32)], limit: u32, language: Language) -> Self {
        let most = weeks.iter().map(|(_, count)| *count).fold(limit.max(1), u32::max);
        let height = |count: u32| (FLOOR - TOP) * f64::from(count) / f64::from(most);
        let months = language
            .say("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", "ene feb mar abr may jun jul ago sep oct nov dic");
        let bar = |(index, &(monday, count)): (usize, &(NaiveDate, u32))| {
            let weeks_ago = weeks.len() - 1 - index;
            let month = months.split(' ').nth(monday.month0() as usize).unwrap_or_default();
            // An empty week keeps a sliver, so that it reads as zero and not as missing.
            let height = height(count).max(1.5);
            Bar {
                centre: WIDTH * (index as f64 + 0.5) / weeks.len() as f64,
                y: FLOOR - height,
                height,
                count,
                label: if weeks_ago.is_multiple_of(3) { format!("{} {month}", monday.day()) } else { String::new() },
                class: if weeks_ago == 0 { "now" } else { "past" },
            }
        };
        Self { bars: weeks.iter().enumerate().map(bar).collect(), limit, limit_y: FLOOR - height(limit) }
    }
}
