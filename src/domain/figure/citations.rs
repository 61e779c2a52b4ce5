//! Which of an article's sources are nearest to each of its blocks.

use rustc_hash::FxHashMap;

use super::evidence::Page;
use crate::domain::article::Article;
use crate::domain::article::prose::BlockKind;

/// For each block, its nearest pages as an index into `groups`.
pub struct Nearest {
    groups: Vec<Vec<usize>>,
    by_block: Vec<usize>,
}

impl Nearest {
    /// A block's own links and footnotes; else the next ones, or failing those all before, together with `sources:`.
    pub fn of(article: &Article, pages: &[Page]) -> Self {
        let blocks = &article.prose.blocks;
        let by_target: FxHashMap<&str, usize> =
            pages.iter().enumerate().map(|(index, page)| (page.target, index)).collect();
        let mut own = vec![Vec::new(); blocks.len()];
        let mut in_footnote = FxHashMap::<&str, Vec<usize>>::default();
        for link in article.prose.links.iter().filter(|link| !link.is_image) {
            let page = by_target.get(link.target.as_str());
            own[link.block].extend(page);
            if let Some(label) = &blocks[link.block].footnote {
                in_footnote.entry(label).or_default().extend(page);
            }
        }
        for (block, own) in blocks.iter().zip(&mut own) {
            let labels = block.references.iter().map(|(_, label)| label).chain(&block.footnote);
            own.extend(labels.filter_map(|label| in_footnote.get(label.as_str())).flatten());
        }
        let general: Vec<usize> =
            article.sources.iter().filter_map(|it| by_target.get(it.value.as_str())).copied().collect();
        // A list of references is one citation, however many lines it has.
        let is_reference = |index: usize| {
            !own[index].is_empty()
                && (blocks[index].kind != BlockKind::Paragraph
                    || !blocks[index].text.contains(". ") && blocks[index].text.len() < 120)
        };
        let mut nearest = Self { groups: Vec::new(), by_block: Vec::with_capacity(blocks.len()) };
        let mut shared = None;
        for index in 0..blocks.len() {
            let group = if own[index].is_empty() {
                *shared.get_or_insert_with(|| {
                    let next = (index..blocks.len()).find(|&next| !own[next].is_empty());
                    let run = next.map(|next| {
                        next..=(next + 1..blocks.len()).take_while(|&it| is_reference(it)).last().unwrap_or(next)
                    });
                    let linked = run.map_or_else(|| own[..index].concat(), |run| own[run].concat());
                    nearest.add([linked, general.clone()].concat())
                })
            } else {
                shared = None;
                nearest.add(own[index].clone())
            };
            nearest.by_block.push(group);
        }
        nearest
    }

    fn add(&mut self, mut pages: Vec<usize>) -> usize {
        pages.sort_unstable();
        pages.dedup();
        self.groups.push(pages);
        self.groups.len() - 1
    }

    /// In order, as indexes into the pages.
    pub fn to(&self, block: usize) -> &[usize] {
        &self.groups[self.by_block[block]]
    }
}
