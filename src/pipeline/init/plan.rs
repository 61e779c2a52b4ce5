//! The settings that suit a site, worked out from its generator and its archive.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use chrono_tz::Tz;
use serde::Serialize;
use url::Url;

use super::Wishes;
use super::archive::{Archive, busiest_folder};
use crate::config::site::found::{Found, text};
use crate::config::site::{SiteSettings, slashed};
use crate::domain::check::MarkupRules;
use crate::domain::language::primary_subtag;
use crate::domain::page::{Generator, UrlPattern};
use crate::domain::stop::Stop;

const PLACEHOLDER_URL: &str = "https://example.org";

/// Not `sitemap.xml`, which belongs to the generator.
const SITEMAP_NAME: &str = "sitemap-articles.xml";

pub struct Plan {
    base_url: String,
    timezone: Tz,
    language: Option<String>,
    generator: Generator,
    content: String,
    /// Jekyll passes over folders whose names begin with an underscore.
    private_prefix: &'static str,
    url_pattern: UrlPattern,
    images: String,
    images_url: String,
    date_key: String,
    updated_key: String,
    front_matter: Vec<(&'static str, serde_json::Value)>,
    sitemap: String,
    extra_keys: BTreeSet<String>,
    pub archive: Archive,
    pub advice: Vec<String>,
}

impl Plan {
    pub fn new(root: &Path, found: &Found, wishes: Wishes) -> Result<Self> {
        let (generator, conventions) = (found.generator, found.generator.conventions());
        let mut advice = Vec::new();
        let content = content_folder(root, found)?;
        let archive = Archive::survey(&root.join(&content), generator)?;
        let static_folder = found.static_folder.as_deref().unwrap_or(conventions.static_folder);
        let mut images = (joined(static_folder, conventions.images), joined(&found.static_url, conventions.images));
        if generator == Generator::Eleventy && found.script.contains("eleventyImageTransformPlugin") {
            // That plugin looks for `/images/…` in the input folder, and fails the build if it is not there.
            images = (joined(&found.source, conventions.images), conventions.images.to_owned());
        }
        if generator == Generator::Eleventy && found.static_folder.is_none() {
            advice.push(format!(
                "Eleventy serves images and the sitemap only once its settings say \
                 `eleventyConfig.addPassthroughCopy({{ \"{static_folder}\": \"/\" }})`"
            ));
        }
        if !archive.powerful.is_empty() {
            let tags = archive.powerful.iter().cloned().collect::<Vec<_>>().join(", ");
            advice.push(format!("{tags}: left out of `shortcodes`, since a draft could break the build or read files"));
        }
        let key = |candidates: &[&str]| archive.commonest_key(candidates).unwrap_or_else(|| candidates[0].to_owned());
        let (date_key, updated_key) = (key(conventions.date_keys), key(conventions.updated_keys));
        let mut front_matter: Vec<_> =
            ["layout", "type", "author"].into_iter().filter_map(|key| Some((key, archive.usual_value(key)?))).collect();
        if generator == Generator::Jekyll && archive.articles == 0 && found.tree["defaults"].is_null() {
            front_matter.push(("layout", "post".into()));
        }
        let site = SiteSettings {
            generator,
            date_key: Some(date_key.clone()),
            updated_key: Some(updated_key.clone()),
            ..SiteSettings::default()
        };
        let layout = site.layout(&MarkupRules::default());
        let is_extra = |key: &&str| layout.may_copy(key) && front_matter.iter().all(|(fixed, _)| fixed != key);
        Ok(Self {
            base_url: base_url(wishes.base_url, found, &mut advice)?,
            timezone: timezone(wishes.timezone, found, &mut advice),
            language: found.language.as_deref().map(primary_subtag),
            private_prefix: if generator == Generator::Jekyll { "_" } else { "" },
            url_pattern: url_pattern(root, found, &content, &mut advice)?,
            sitemap: joined(static_folder, if generator == Generator::None { "sitemap.xml" } else { SITEMAP_NAME }),
            extra_keys: archive.keys().filter(is_extra).map(str::to_owned).collect(),
            images: images.0,
            images_url: images.1,
            generator,
            content,
            date_key,
            updated_key,
            front_matter,
            archive,
            advice,
        })
    }

    /// The text of `copydesk.toml`.
    pub fn render(&self) -> String {
        let fixed_keys: Vec<_> =
            self.front_matter.iter().map(|(key, value)| format!("{key} = {}\n", toml(value))).collect();
        let generator_settings = format!(
            include_str!("generator.toml"),
            generator = toml(&self.generator),
            images = toml(&self.images),
            images_url = toml(&self.images_url),
            date_key = toml(&self.date_key),
            updated_key = toml(&self.updated_key),
            front_matter = fixed_keys.concat(),
        );
        format!(
            include_str!("copydesk.toml"),
            base_url = toml(&self.base_url),
            timezone = self.timezone,
            language = self
                .language
                .as_ref()
                .map_or("#language = \"en\"".to_owned(), |tag| format!("language = {}", toml(tag))),
            content = toml(&self.content),
            private_prefix = self.private_prefix,
            url_pattern = toml(&self.url_pattern.as_str()),
            generator_settings = if self.generator == Generator::None { "" } else { &generator_settings },
            sitemap = toml(&self.sitemap),
            shortcodes = toml(&self.archive.shortcodes),
            embed_hosts = toml(&self.archive.embed_hosts),
            extra_keys = toml(&self.extra_keys),
        )
    }
}

fn toml(value: &impl Serialize) -> String {
    toml::Value::try_from(value).expect("texts and lists of texts").to_string()
}

fn joined(folder: &str, name: &str) -> String {
    slashed(&Path::new(folder).join(name))
}

fn base_url(wished: Option<Url>, found: &Found, advice: &mut Vec<String>) -> Result<String> {
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    if let Some(url) = wished.as_ref().filter(|url| !is_web(url)) {
        bail!(Stop::Usage(format!("`{url}` is not a web address; write it like {PLACEHOLDER_URL}")));
    }
    // A generator's new site comes with one of these.
    let is_real = |url: &Url| {
        is_web(url) && !matches!(url.as_str().split_once("://"), Some((_, "example.org/" | "example.com/")))
    };
    let url = wished.or_else(|| found.base_url.as_ref()?.parse().ok().filter(is_real));
    if url.is_none() {
        advice.push(format!("`base_url` is {PLACEHOLDER_URL} for now; set it to your site's address"));
    }
    Ok(url.as_ref().map_or(PLACEHOLDER_URL, Url::as_str).trim_end_matches('/').to_owned())
}

fn timezone(wished: Option<Tz>, found: &Found, advice: &mut Vec<String>) -> Tz {
    let of_system = || {
        let named = std::env::var("TZ").ok().and_then(|name| name.trim_start_matches(':').parse().ok());
        named.or_else(|| iana_time_zone::get_timezone().ok()?.parse().ok())
    };
    wished.or_else(|| found.timezone.as_ref()?.parse().ok()).or_else(of_system).unwrap_or_else(|| {
        advice.push("no time zone was found, so `timezone` is UTC".to_owned());
        Tz::UTC
    })
}

fn content_folder(root: &Path, found: &Found) -> Result<String> {
    let source = PathBuf::from(&found.source);
    let (parents, usual) = match found.generator {
        Generator::None => return Ok(slashed(&SiteSettings::default().content)),
        Generator::Jekyll => {
            let collections = found.tree["collections_dir"].as_str().unwrap_or_default();
            return Ok(slashed(&source.join(collections).join("_posts")));
        }
        Generator::Hugo | Generator::Eleventy => (vec![source.clone()], "posts"),
        Generator::Astro => (["content", "data", "pages"].map(|parent| source.join(parent)).into(), "content/blog"),
    };
    Ok(busiest_folder(root, &parents)?.unwrap_or_else(|| joined(&found.source, usual)))
}

fn url_pattern(root: &Path, found: &Found, content: &str, advice: &mut Vec<String>) -> Result<UrlPattern> {
    let stated = match found.generator {
        Generator::Astro => Some(astro_route(root, found, content)?),
        _ => found.permalink(root, content)?,
    };
    let Some(stated) = stated else { return Ok(UrlPattern::usual_for(found.generator)) };
    let understood = match found.generator {
        Generator::Eleventy => UrlPattern::from_eleventy(&stated),
        _ => UrlPattern::try_from(stated.clone()).ok(),
    };
    Ok(understood.unwrap_or_else(|| {
        advice.push(format!("the permalink `{stated}` is beyond copydesk; set `url_pattern` before you import"));
        UrlPattern::usual_for(found.generator)
    }))
}

/// In Astro an address comes from the place of the page that renders the collection, such as `blog/[...slug].astro`.
fn astro_route(root: &Path, found: &Found, content: &str) -> Result<String> {
    let (pages, collection) = (Path::new(&found.source).join("pages"), content.rsplit('/').next().unwrap_or_default());
    let as_files = found.option("format").is_some_and(|format| format == "file");
    let ending = match found.option("trailingSlash").as_deref() {
        _ if as_files => ".html",
        Some("never") => "",
        _ => "/",
    };
    if let Ok(folder) = Path::new(content).strip_prefix(&pages) {
        return Ok(format!("/{}/:folders/:filename{ending}", folder.display()));
    }
    let mut routes = Vec::new();
    for file in walkdir::WalkDir::new(root.join(&pages)).into_iter().flatten().map(walkdir::DirEntry::into_path) {
        let route = slashed(file.strip_prefix(root.join(&pages))?);
        let Some((folder, parameter)) = route.split_once('[').filter(|_| route.ends_with(".astro")) else { continue };
        let code = text(&file)?.unwrap_or_default();
        if ["slug]", "id]"].iter().any(|name| parameter.trim_start_matches('.').starts_with(name)) {
            let names_it = ['"', '\''].iter().any(|quote| code.contains(&format!("{quote}{collection}{quote}")));
            routes.push((!names_it, folder.to_owned()));
        }
    }
    let folder = routes.into_iter().min().map_or_else(|| format!("{collection}/"), |(_, folder)| folder);
    Ok(format!("/{folder}:id{ending}"))
}
