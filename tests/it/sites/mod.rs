//! Site generators, `init` and the samples. The real generators run in the `outside` tests.

mod addresses;
mod exposure;
mod init;
mod pages;
mod samples;

use std::fs;

use tempfile::TempDir;

use crate::harness::{Ran, copydesk, scratch_folder};

/// A folder with no database.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(scratch_folder());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    async fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(copydesk(self.0.path(), arguments).env("TZ", "Pacific/Auckland")).await
    }

    fn settings(&self) -> copydesk::config::Settings {
        copydesk::config::Settings::find(self.0.path()).unwrap().unwrap()
    }

    fn exposure(&self) -> String {
        let settings = self.settings();
        settings.site.exposure(&settings).unwrap().join("\n")
    }
}
