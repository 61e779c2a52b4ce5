//! Imports point one way, and the core is pure. One crate cannot enforce that, so this does.

use std::path::Path;

use regex::Regex;

/// A module may import only from a later row.
const LAYERS: [&[&str]; 8] = [
    &["cli"],
    &["agent"],
    &["server"],
    &["view"],
    &["pipeline"],
    &["store", "fetch", "publish", "notify", "drafts", "sandbox"],
    &["config", "clock", "http"],
    &["domain"],
];

/// Each source file's top-level module, path and text.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let relative = path.strip_prefix(&root).unwrap().display().to_string();
        (relative.split(['/', '.']).next().unwrap().to_owned(), relative, std::fs::read_to_string(path).unwrap())
    };
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(read);
    files.filter(|(module, ..)| module != "lib" && module != "main").collect()
}

fn offences(pattern: &str, applies_to: impl Fn(&str) -> bool) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let files = sources().into_iter().filter(|(module, ..)| applies_to(module));
    files.filter_map(|(_, path, text)| Some(format!("{path}: {}", pattern.find(&text)?.as_str()))).collect()
}

#[test]
fn a_module_imports_only_from_those_below_it() {
    let row = |module: &str| {
        LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("{module} has no layer"))
    };
    let import = Regex::new(r"crate::(?:\{([^}]*)\}|(\w+))").unwrap();
    let (mut imports, mut wrong) = (0, Vec::new());
    for (module, path, text) in sources() {
        for found in import.captures_iter(&text) {
            for imported in found
                .get(1)
                .or(found.get(2))
                .unwrap()
                .as_str()
                .split(',')
                .map(|path| path.trim().split("::").next().unwrap())
            {
                imports += 1;
                if imported != module && row(imported) <= row(&module) {
                    wrong.push(format!("{path} imports {imported}"));
                }
            }
        }
    }
    assert!(imports > 100);
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_domain_touches_nothing_outside() {
    let outside = r"\b(sqlx|reqwest|tokio|axum)::|std::(fs|env|process)\b|std::net::\{?(Tcp|Udp|ToSocket)|async fn|(Utc|Instant|SystemTime)::now";
    assert_eq!(offences(outside, |module| module == "domain"), [""; 0]);
}

#[test]
fn only_the_store_writes_sql() {
    assert_eq!(offences(r"sqlx::(query|raw_sql)", |module| module != "store"), [""; 0]);
}
