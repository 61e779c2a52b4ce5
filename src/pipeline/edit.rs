//! A person's edit of a stored text: a new revision, credited to them, which is checked like any other.

use anyhow::{Result, bail};

use super::Site;
use super::authorship::Evidence;
use super::review::{self, Person, Seen};
use super::submit::{Answer, Counter, Offer, Stored, Submission};
use crate::domain::article::{Article, Draft, Invalid, image};
use crate::domain::lifecycle::Kind;
use crate::domain::stop::Stop;
use crate::drafts;
use crate::store::revisions;

pub async fn edit(site: &Site, seen: Seen<'_>, text: &str, person: Person<'_>) -> Result<Stored> {
    let article = Article::parse(text, seen.slug).map_err(|invalid| Stop::Usage(in_one_line(&invalid)))?;
    if article.slug != seen.slug {
        bail!(Stop::Usage(format!("an edit keeps the slug `{}`; take `slug:` out or put it back", seen.slug)));
    }
    let mut turn = site.turn().await?;
    let edited = review::newest(site, &mut turn, seen).await?;
    let mut images = if edited.kind == Kind::Import {
        // An import stores no images, so they still lie beside its file.
        drafts::read(&site.settings.path(&edited.file)).map(|page| page.images).unwrap_or_default()
    } else {
        revisions::drafts(&mut turn, &[edited.revision]).await?.remove(0).images
    };
    let used: Vec<_> = article.relative_images().filter_map(|link| image::path_of(&link.target)).collect();
    images.retain(|image| used.contains(&image.path));

    let evidence = Evidence::Human(person.name.to_owned());
    let submission = Submission { as_correction: true, ..Submission::new(person.name, None, &evidence) };
    let offer = Offer { file: edited.file, draft: Ok(Draft { article, images }) };
    match Counter::open(site, submission)?.take_in(&mut turn, &[offer]).await?.remove(0).answer {
        // The same text would make the person its author, which saving it unchanged does not mean.
        Answer::Stored(stored) if !stored.is_new => bail!(Stop::Usage("nothing was changed".into())),
        Answer::Stored(stored) => turn.commit().await.map(|()| stored),
        Answer::Refused(stop) => bail!(stop),
        Answer::Invalid(invalid) => bail!(Stop::Usage(in_one_line(&invalid))),
    }
}

fn in_one_line(Invalid { line, message, help }: &Invalid) -> String {
    format!("{}{message}; {help}", line.map(|line| format!("line {line}: ")).unwrap_or_default())
}
