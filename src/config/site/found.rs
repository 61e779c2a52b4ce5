//! What a site generator's own settings say. JavaScript settings are searched, never run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::slashed;
pub use super::tree::text;
use super::tree::{self, is_on, string, strings};
use crate::domain::page::Generator;

/// Folders are relative to the site's root, which is the empty string.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub generator: Generator,
    pub config_file: Option<PathBuf>,
    pub base_url: Option<String>,
    pub timezone: Option<String>,
    pub language: Option<String>,
    /// The folder under which it looks for pages.
    pub source: String,
    /// The folder that it serves unchanged. Eleventy may have none.
    pub static_folder: Option<String>,
    /// Where that folder is served, under the base URL.
    pub static_url: String,
    /// The other folders that it reads or that get uploaded.
    pub also_reads: Vec<String>,
    /// What it is told to pass over.
    pub excluded: Vec<String>,
    /// Its settings, where they are data.
    pub tree: Value,
    /// Its settings without their comments, where they are JavaScript.
    pub script: String,
}

impl Found {
    /// The generator whose settings lie in `root`, or [`Generator::None`].
    pub fn recognise(root: &Path) -> Result<Self> {
        for generator in Generator::KNOWN {
            if config_file(root, generator).is_some_and(|file| is_its_own(root, generator, &file)) {
                return Self::read(root, generator);
            }
        }
        // Both of these also work with no settings at all.
        let package = text(&root.join("package.json"))?.unwrap_or_default();
        match () {
            () if package.contains("\"@11ty/eleventy\"") => Self::read(root, Generator::Eleventy),
            () if root.join("_posts").is_dir() => Self::read(root, Generator::Jekyll),
            () => Self::read(root, Generator::None),
        }
    }

    pub fn read(root: &Path, generator: Generator) -> Result<Self> {
        let mut found = Self { generator, config_file: config_file(root, generator), ..Self::default() };
        let file = root.join(found.config_file.clone().unwrap_or_default());
        if matches!(generator, Generator::Astro | Generator::Eleventy) {
            let comment = Regex::new(r"(?m)^\s*//.*$|\s//\s.*$|^\s*/\*(?s:.*?)\*/").expect("a valid pattern");
            found.script = comment.replace_all(&text(&file)?.unwrap_or_default(), "").into_owned();
        } else {
            found.tree = tree::read(&file)?;
        }
        match generator {
            Generator::None => found.static_folder = Some(generator.conventions().static_folder.to_owned()),
            Generator::Hugo => found.hugo(root)?,
            Generator::Jekyll => found.jekyll(root)?,
            Generator::Astro => found.astro(root)?,
            Generator::Eleventy => found.eleventy(root)?,
        }
        Ok(found)
    }

    fn hugo(&mut self, root: &Path) -> Result<()> {
        for environment in ["config/_default", "config/production"] {
            let files = root.join(environment).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            for file in files.filter(|file| file.extension().is_some_and(|it| it != "md")) {
                match file.file_stem().and_then(|stem| stem.to_str()) {
                    Some("hugo" | "config") => {
                        for (key, value) in tree::read(&file)?.as_object().into_iter().flatten() {
                            self.tree[key] = value.clone();
                        }
                    }
                    Some(key @ ("permalinks" | "languages" | "module")) => self.tree[key] = tree::read(&file)?,
                    _ => {}
                }
            }
        }
        let tree = &self.tree;
        let language = string(tree, "/defaultcontentlanguage");
        let of_language = format!("/languages/{}", language.as_deref().unwrap_or("en"));
        let setting =
            |key: &str| string(tree, &format!("{of_language}/{key}")).or_else(|| string(tree, &format!("/{key}")));
        self.base_url = setting("baseurl");
        self.timezone = setting("timezone");
        self.source = folder(setting("contentdir"), "content");
        self.static_folder = Some(folder(strings(tree, "/staticdir").into_iter().next(), "static"));
        self.also_reads = ["content", "assets", "data", "i18n", "layouts", "themes"].map(String::from).into();
        self.also_reads
            .extend(strings(tree, "/staticdir").into_iter().chain([folder(setting("publishdir"), "public")]));
        let mounts = tree.pointer("/module/mounts").and_then(Value::as_array).into_iter().flatten();
        self.also_reads.extend(mounts.filter_map(|mount| string(mount, "/source")));
        self.language = language.or_else(|| setting("languagecode"));
        Ok(())
    }

    fn jekyll(&mut self, root: &Path) -> Result<()> {
        let tree = &self.tree;
        let custom_domain = text(&root.join("CNAME"))?.map(|host| format!("https://{}", host.trim()));
        let path = string(tree, "/baseurl").unwrap_or_default();
        let host = string(tree, "/url").or(custom_domain);
        self.base_url = host.map(|host| format!("{}/{}", host.trim_end_matches('/'), path.trim_matches('/')));
        self.timezone = string(tree, "/timezone");
        self.language = string(tree, "/lang").or_else(|| string(tree, "/locale"));
        self.source = folder(string(tree, "/source"), "");
        self.static_folder = Some(self.source.clone());
        self.excluded = strings(tree, "/exclude");
        let collections = tree["collections"].as_object().into_iter().flat_map(|table| table.keys().cloned());
        let special = ["posts", "drafts", "data", "includes", "layouts", "sass"].map(String::from);
        let special = special.into_iter().chain(collections).chain(strings(tree, "/collections"));
        let read = special.map(|name| format!("_{name}")).chain(strings(tree, "/include"));
        self.also_reads = read.map(|name| slashed(&Path::new(&self.source).join(name))).collect();
        self.also_reads.push(folder(string(tree, "/destination"), "_site"));
        Ok(())
    }

    fn astro(&mut self, root: &Path) -> Result<()> {
        // AstroPaper and its kin keep the address in a file of constants.
        let constants = text(&root.join("src/config.ts"))?.unwrap_or_default();
        let host = self.option("site").or_else(|| option_in(&constants, "website"));
        let path = self.option("base").unwrap_or_default();
        self.base_url = host.map(|host| format!("{}/{}", host.trim_end_matches('/'), path.trim_matches('/')));
        self.timezone = option_in(&constants, "timezone");
        self.language = self.option("defaultLocale");
        self.source = folder(self.option("srcDir"), "src");
        self.static_folder = Some(folder(self.option("publicDir"), "public"));
        self.also_reads = vec![folder(self.option("outDir"), "dist")];
        Ok(())
    }

    fn eleventy(&mut self, root: &Path) -> Result<()> {
        self.source = folder(self.option("input").or_else(|| self.argument_of("setInputDirectory")), "");
        let data = root.join(&self.source).join(self.option("data").as_deref().unwrap_or("_data"));
        for name in ["metadata.js", "metadata.json", "metadata.cjs", "metadata.mjs", "site.js", "site.json"] {
            let metadata = text(&data.join(name))?.unwrap_or_default();
            self.base_url = self.base_url.take().or_else(|| option_in(&metadata, "url"));
            self.language = self.language.take().or_else(|| option_in(&metadata, "language"));
        }
        let copy = Regex::new(r#"addPassthroughCopy\(\s*\{?\s*["'`]([^"'`*]+)["'`](?:\s*:\s*["'`]([^"'`]*))?"#);
        for copied in copy.expect("a valid pattern").captures_iter(&self.script) {
            let from = folder(Some(copied[1].to_owned()), "");
            let within_input = slashed(Path::new(&from).strip_prefix(&self.source).unwrap_or(Path::new(&from)));
            let url = copied.get(2).map_or(within_input, |to| slashed(Path::new(to.as_str().trim_matches('/'))));
            // One that is served at the root is best: a sitemap covers only the addresses below it.
            if root.join(&from).is_dir() && (self.static_folder.is_none() || url.is_empty()) {
                (self.static_folder, self.static_url) = (Some(from.clone()), url);
            }
            self.also_reads.push(from);
        }
        self.also_reads.push(folder(self.option("output"), "_site"));
        let ignored = text(&root.join(".eleventyignore"))?.unwrap_or_default();
        self.excluded = ignored.lines().map(|line| line.trim().to_owned()).collect();
        Ok(())
    }

    /// The address that the generator's settings give a post in `section`, in the generator's own tokens.
    pub fn permalink(&self, root: &Path, content: &str) -> Result<Option<String>> {
        let section = content.rsplit('/').next().unwrap_or_default();
        Ok(match self.generator {
            Generator::Hugo => {
                let stated = ["/permalinks/page", "/permalinks"].iter();
                let mut stated =
                    stated.filter_map(|table| string(&self.tree, &format!("{table}/{}", section.to_lowercase())));
                let mut pattern = stated.next().unwrap_or_else(|| Generator::Hugo.conventions().url_pattern.to_owned());
                if is_on(&self.tree, "/uglyurls") {
                    pattern = format!("{}.html", pattern.trim_end_matches('/'));
                }
                if is_on(&self.tree, "/defaultcontentlanguageinsubdir") {
                    let language = string(&self.tree, "/defaultcontentlanguage").unwrap_or_else(|| "en".to_owned());
                    pattern = format!("/{language}/{}", pattern.trim_start_matches('/'));
                }
                Some(pattern)
            }
            Generator::Jekyll => {
                let defaults = self.tree["defaults"].as_array().into_iter().flatten();
                let mut for_posts =
                    defaults.filter(|it| it["scope"]["type"] == "posts" || it["scope"]["path"] == "_posts");
                let stated = for_posts.find_map(|it| string(it, "/values/permalink"));
                let stated = stated.or_else(|| string(&self.tree, "/collections/posts/permalink"));
                stated.or_else(|| string(&self.tree, "/permalink")).and_then(|style| match style.as_str() {
                    "date" => None,
                    "pretty" => Some("/:categories/:year/:month/:day/:title/".to_owned()),
                    "ordinal" => Some("/:categories/:year/:y_day/:title.html".to_owned()),
                    "none" => Some("/:categories/:title.html".to_owned()),
                    _ => Some(style),
                })
            }
            Generator::Eleventy => {
                let mut stated = None;
                for ending in ["11tydata.js", "11tydata.cjs", "11tydata.mjs", "11tydata.json", "json"] {
                    let data = text(&root.join(content).join(format!("{section}.{ending}")))?.unwrap_or_default();
                    stated = stated.or_else(|| option_in(&data, "permalink"));
                }
                stated
            }
            Generator::Astro | Generator::None => None,
        })
    }

    /// The first `name: "text"` in JavaScript settings.
    pub fn option(&self, name: &str) -> Option<String> {
        option_in(&self.script, name)
    }

    fn argument_of(&self, function: &str) -> Option<String> {
        option_in(&self.script.replace(&format!("{function}("), " argument: "), "argument")
    }
}

fn option_in(script: &str, name: &str) -> Option<String> {
    let option = Regex::new(&format!(r#"\b{name}["']?\s*:\s*(?:"([^"\n]*)"|'([^'\n]*)'|`([^`$\n]*)`)"#));
    let found = option.expect("a valid pattern").captures(script)?;
    found.iter().skip(1).flatten().next().map(|text| text.as_str().to_owned())
}

fn folder(stated: Option<String>, usual: &str) -> String {
    slashed(Path::new(stated.as_deref().unwrap_or(usual)))
}

fn config_file(root: &Path, generator: Generator) -> Option<PathBuf> {
    let folders: &[&str] = if generator == Generator::Hugo { &["", "config/_default"] } else { &[""] };
    let names = generator.conventions().config_files;
    let mut files = folders.iter().flat_map(|folder| names.iter().map(move |name| Path::new(folder).join(name)));
    files.find(|file| root.join(file).is_file())
}

/// Many programs keep a `config.toml`, and Hexo a `_config.yml`.
fn is_its_own(root: &Path, generator: Generator, file: &Path) -> bool {
    match generator {
        Generator::Hugo if file.to_string_lossy().starts_with("config.") => {
            root.join("archetypes").is_dir() || tree::read(&root.join(file)).is_ok_and(|it| it.get("baseurl").is_some())
        }
        Generator::Jekyll => !root.join("scaffolds").is_dir(),
        _ => true,
    }
}
