//! Every figure is stated by a source that the article cites.

use chrono::NaiveDate;

use crate::domain::article::Article;
use crate::domain::figure::assess::Assessment;
use crate::domain::figure::{Cited, Explanation, FigureRules};
use crate::domain::finding::{Check, Outcome};

pub fn judge(article: &Article, cited: &[Cited], rules: &FigureRules, today: NaiveDate) -> Outcome {
    let assessment = Assessment::of(article, cited, rules, today);
    Outcome::new(Check::Figures, assessment.examined(), assessment.findings())
}

/// The evidence report: every figure in the order of the file, the skipped ones included.
pub fn explain(article: &Article, cited: &[Cited], rules: &FigureRules, today: NaiveDate) -> Vec<Explanation> {
    Assessment::of(article, cited, rules, today).explanations()
}
