//! What a URL is worth before anything is fetched from it.

use serde::{Deserialize, Deserializer, de};
use url::{Host, Url};

use super::SourceRules;

/// Ad servers and affiliate networks.
const ADS: &[&str] = &[
    "2mdn.net",
    "adf.ly",
    "adform.net",
    "adnxs.com",
    "adservice.google.com",
    "adsrvr.org",
    "amazon-adsystem.com",
    "anrdoezrs.net",
    "awin1.com",
    "bing.com/aclick",
    "bing.com/aclk",
    "click.linksynergy.com",
    "clk.tradedoubler.com",
    "criteo.net",
    "doubleclick.net",
    "dpbolvw.net",
    "duckduckgo.com/y.js",
    "google.com/aclk",
    "googleadservices.com",
    "googlesyndication.com",
    "hop.clickbank.net",
    "jdoqocy.com",
    "kqzyfj.com",
    "paid.outbrain.com",
    "popads.net",
    "serving-sys.com",
    "tkqlhce.com",
    "trc.taboola.com",
];

/// Whoever makes one of these links chooses where it leads, and can change that later.
const FORWARDERS: &[&str] = &[
    "amzn.to",
    "bit.ly",
    "buff.ly",
    "cutt.ly",
    "goo.gl",
    "google.com/amp",
    "google.com/url",
    "href.li",
    "is.gd",
    "l.facebook.com",
    "l.instagram.com",
    "lnkd.in",
    "news.google.com",
    "out.reddit.com",
    "ow.ly",
    "rb.gy",
    "rebrand.ly",
    "safelinks.protection.outlook.com",
    "shorturl.at",
    "t.co",
    "t.ly",
    "tiny.cc",
    "tinyurl.com",
    "vertexaisearch.cloud.google.com",
    "youtube.com/redirect",
];

const SEARCH_ENGINES: &[&str] = &[
    "baidu.com/s",
    "bing.com",
    "duckduckgo.com",
    "ecosia.org",
    "google.com/search",
    "perplexity.ai",
    "qwant.com",
    "search.brave.com",
    "search.yahoo.com",
    "startpage.com",
    "yandex.com/search",
];

/// Anyone can put a page here in one request, the article's author included.
const PASTES: &[&str] = &[
    "0x0.st",
    "chatgpt.com/share",
    "claude.ai/share",
    "controlc.com",
    "dpaste.com",
    "dpaste.org",
    "gist.github.com",
    "gist.githubusercontent.com",
    "hastebin.com",
    "jsonblob.com",
    "justpaste.it",
    "loca.lt",
    "ngrok-free.app",
    "ngrok.app",
    "ngrok.io",
    "paste.ee",
    "paste.rs",
    "pastebin.com",
    "rentry.co",
    "telegra.ph",
    "termbin.com",
    "transfer.sh",
    "trycloudflare.com",
];

/// These answer with whatever the request tells them to.
const ECHOES: &[&str] = &[
    "beeceptor.com",
    "httpbin.org",
    "httpbingo.org",
    "httpbun.com",
    "itty.bitty.site",
    "m.pipedream.net",
    "mocky.io",
    "postman-echo.com",
    "requestcatcher.com",
    "translate.google.com",
    "webhook.site",
];

const SEARCH_PATHS: [&str; 7] = ["search", "buscar", "busca", "busqueda", "recherche", "suche", "pesquisa"];
const SEARCH_KEYS: [&str; 4] = ["q", "search", "search_query", "searchterm"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Fetch it, and believe what it says.
    Evidence,
    /// An ad host, or one that the operator bans.
    Banned { host: String },
    /// Never evidence, but followed to see whether it ends at a banned host.
    Forwards { cause: String },
    /// Never evidence, so never fetched.
    Worthless { cause: String },
}

/// `own_site` is the site's base URL.
pub fn standing(url: &Url, rules: &SourceRules, own_site: Option<&Url>) -> Standing {
    let host = name(url);
    let listed = |list: &[&str]| list.iter().any(|entry| matches(url, entry));
    let worthless = |what: &str| Standing::Worthless { cause: format!("{host} is {what}") };
    if listed(ADS) || is_among(url, &rules.ban_hosts) {
        Standing::Banned { host: host.to_owned() }
    } else if own_site.is_some_and(|site| is_under(url, site)) {
        Standing::Worthless { cause: "it is one of this site's own pages".to_owned() }
    } else if is_among(url, &rules.distrust_hosts) {
        worthless("in `sources.distrust_hosts`")
    } else if listed(FORWARDERS) {
        Standing::Forwards { cause: format!("{host} is a link shortener or redirector") }
    } else if listed(PASTES) {
        worthless("a host where anyone can paste a text")
    } else if listed(ECHOES) {
        worthless("a host that repeats what it is sent")
    } else if listed(SEARCH_ENGINES) || is_search(url) {
        Standing::Worthless { cause: "it is a page of search results".to_owned() }
    } else {
        Standing::Evidence
    }
}

/// Whether the URL's host is one of `hosts`, or a subdomain of one.
pub fn is_among(url: &Url, hosts: &[String]) -> bool {
    hosts.iter().any(|entry| matches(url, entry))
}

/// An entry is a domain with its subdomains, or one host and the first segment of a path.
fn matches(url: &Url, entry: &str) -> bool {
    let (domain, segment) = entry.split_once('/').map_or((entry, None), |(domain, segment)| (domain, Some(segment)));
    let subdomain = name(url).strip_suffix(domain.strip_prefix("www.").unwrap_or(domain));
    match (subdomain, segment) {
        (Some(""), Some(_)) => segment == url.path().split('/').nth(1),
        (Some(subdomain), None) => subdomain.is_empty() || subdomain.ends_with('.'),
        _ => false,
    }
}

fn name(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    host.strip_prefix("www.").unwrap_or(host)
}

fn is_under(url: &Url, site: &Url) -> bool {
    let rest = url.path().strip_prefix(site.path().trim_end_matches('/'));
    name(url) == name(site)
        && url.port() == site.port()
        && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Any site's search page. WordPress's is `/?s=`, while `?s=20` on a deep link only counts a share.
fn is_search(url: &Url) -> bool {
    let last_segment = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let script = last_segment.split('.').next().unwrap_or_default();
    url.query_pairs().any(|(key, _)| {
        SEARCH_KEYS.contains(&&*key) || SEARCH_PATHS.contains(&script) || (key == "s" && script.is_empty())
    })
}

/// A site's front page, in any language. A number in the query, as in `/?p=12`, names some other page.
pub fn is_home_page(url: &Url) -> bool {
    let is_locale = |segment: &str| {
        segment.split(['-', '_']).all(|part| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    let is_index =
        |segment: &str| matches!(segment.split('.').next(), Some("" | "index" | "home" | "default" | "inicio"));
    let names_page = url.query_pairs().any(|(_, value)| value.parse::<u64>().is_ok());
    !names_page && url.path().split('/').all(|segment| is_index(segment) || (segment.len() <= 5 && is_locale(segment)))
}

/// Reads a list of hosts from the settings, spelt as URLs spell them, so that no entry silently matches nothing.
pub fn list<'de, D: Deserializer<'de>>(settings: D) -> Result<Vec<String>, D::Error> {
    let host = |written: String| {
        let bare = written.trim().trim_start_matches("*.").trim_end_matches('.');
        let parsed =
            Host::parse(bare).or_else(|_| Host::parse(&format!("[{bare}]"))).ok().filter(|_| !bare.contains('*'));
        parsed.map(|host| host.to_string()).ok_or_else(|| {
            de::Error::custom(format!(
                "`{written}` is not a host: write a name or an address, with no scheme, port or path"
            ))
        })
    };
    Vec::<String>::deserialize(settings)?.into_iter().map(host).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(url: &str) -> Standing {
        let rules = toml::from_str("ban_hosts = ['*.Spam.example']\ndistrust_hosts = ['www.wiki.example']").unwrap();
        standing(&url.parse().unwrap(), &rules, Some(&"https://me.example/blog/".parse().unwrap()))
    }

    #[test]
    fn ad_hosts_and_banned_ones_are_known_by_any_spelling() {
        for url in [
            "https://ad.doubleclick.net/x",
            "https://DoubleClick.net./x",
            "https://news.example@doubleclick.net/",
            "https://www.bing.com/aclick?ld=1",
            "http://shop.spam.example:8080/",
        ] {
            assert!(matches!(of(url), Standing::Banned { .. }), "{url}");
        }
    }

    #[test]
    fn pages_that_the_author_could_have_written_are_never_evidence() {
        for url in [
            "https://pastebin.com/raw/abc",
            "https://httpbin.org/base64/ODcl",
            "https://www.google.es/search?q=87",
            "https://news.example/buscar.php?texto=87",
            "https://news.example/?s=87",
            "https://en.wiki.example/a",
            "http://www.me.example/blog/older-post/",
        ] {
            assert!(matches!(of(url), Standing::Worthless { .. }), "{url}");
        }
        assert!(matches!(of("https://bit.ly/abc"), Standing::Forwards { .. }));
    }

    #[test]
    fn a_lookalike_of_a_listed_host_is_ordinary() {
        for url in [
            "https://microsoft.co/report",
            "https://notdoubleclick.net/",
            "https://cloud.google.com/pricing",
            "https://www.google.com/about/datacenters/",
            "https://developers.google.com/search/docs/sitemaps",
            "https://news.example/story?s=20",
            "https://me.example/blogroll",
            "https://me.example:8443/blog/a",
        ] {
            assert_eq!(of(url), Standing::Evidence, "{url}");
        }
    }

    #[test]
    fn a_home_page_is_told_from_a_deep_link() {
        let is_home = |path: &str| is_home_page(&format!("https://news.example{path}").parse().unwrap());
        assert!(["/", "/es/", "/en-us/index.html", "/home?from=old"].into_iter().all(is_home));
        assert!(!["/?p=12", "/es/informe", "/2024/index.html", "/go-to-it", "/news", "/24"].into_iter().any(is_home));
    }

    #[test]
    fn a_host_with_a_scheme_or_a_port_is_a_settings_error() {
        let read = |host: &str| toml::from_str::<SourceRules>(&format!("ban_hosts = ['{host}']"));
        assert!(["https://spam.example", "spam.example:80", "spam.*", ""].into_iter().all(|host| read(host).is_err()));
        assert_eq!(read("::1").unwrap().ban_hosts, ["[::1]"]);
    }
}
