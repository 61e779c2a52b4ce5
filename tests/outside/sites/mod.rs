//! Real generators build what copydesk pushes.

mod story;

use self::story::{Stack, tell};

#[tokio::test]
async fn hugo_builds_what_was_checked_and_nothing_else() {
    hugo("").await;
}

#[tokio::test]
async fn hugo_does_so_with_permalinks_made_of_dates_and_titles() {
    hugo("[permalinks]\nposts = '/:year/:month/:slug/'").await;
}

async fn hugo(permalinks: &str) {
    let config = format!(
        "baseURL = 'BASE_URL'\ntimeZone = 'Europe/Madrid'\ndisableKinds = ['taxonomy', 'term']\n\
         [languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n{permalinks}"
    );
    tell(Stack {
        files: &[
            ("hugo.toml", &config),
            ("layouts/_default/single.html", "<!doctype html><meta charset=utf-8><h1>{{ .Title }}</h1>{{ .Content }}"),
            ("layouts/shortcodes/note.html", "<aside>{{ .Get 0 }}</aside>"),
        ],
        archive: &[
            ("content/posts/a.md", "title: 'Año nuevo: ¿C++ & Go - o no?'\ndate: 2020-01-01T00:30:00+02:00"),
            ("content/posts/b.md", "title: Named\nslug: Own-Name\ndate: 2021-05-06"),
            ("content/posts/b.fr.md", "title: Nommé\ndate: 2021-05-06"),
            ("content/posts/bundle/index.md", "title: A bundle\npublishDate: 2022-07-08 10:00:00"),
            ("content/posts/c.md", "title: Moved\ndate: 2021-05-06\nurl: /Else/where"),
            ("content/posts/deep/My Note.md", "title: Deeper\ndate: 2021-05-06"),
        ],
        hidden: ("content/posts/d.md", "title: Unfinished\ndraft: true"),
        shortcode: ("{{< note \"Slack water\" >}}", "<aside>Slack water</aside>"),
        build: "hugo --quiet --destination \"$WWW\"",
    })
    .await;
}

#[tokio::test]
async fn jekyll_builds_what_was_checked_and_nothing_else() {
    tell(Stack {
        files: &[
            ("_config.yml", "url: HOST\nbaseurl: /site\ntimezone: Europe/Madrid\n"),
            (
                "_layouts/post.html",
                "<!doctype html><meta charset=utf-8><h1>{{ page.title | escape }}</h1>{{ content }}",
            ),
        ],
        archive: &[
            ("_posts/2020-01-01-Plain_Name.markdown", "title: Plain\nlayout: post"),
            (
                "_posts/2020-02-02-late.md",
                "title: Late\nlayout: post\ndate: 2020-02-02 23:30:00 -0500\ncategories: Sea news",
            ),
            ("_posts/old/2020-03-03-a.md", "title: Named\nlayout: post\nslug: año nuevo\ncategories: [Deep Sea]"),
            ("_posts/2020-04-04-b.md", "title: Moved\nlayout: post\npermalink: /:year/elsewhere/"),
        ],
        hidden: ("_posts/2020-05-05-c.md", "title: Unfinished\nlayout: post\npublished: false"),
        shortcode: ("{% highlight text %}Slack water{% endhighlight %}", "<figure class=\"highlight\">"),
        build: "jekyll build --quiet --destination \"$WWW\"",
    })
    .await;
}

#[tokio::test]
async fn astro_builds_what_was_checked_and_nothing_else() {
    tell(Stack {
        files: &[
            ("package.json", r#"{"type": "module"}"#),
            ("astro.config.mjs", "export default { site: 'HOST', base: '/site', cacheDir: '.cache' };"),
            (
                "src/content.config.js",
                "import { defineCollection, z } from 'astro:content';\nimport { glob } from 'astro/loaders';\n\
                 const schema = z.object({ title: z.string(), pubDate: z.date(), draft: z.boolean().optional() });\n\
                 const loader = glob({ base: './src/content/blog', pattern: '**/*.md' });\n\
                 export const collections = { blog: defineCollection({ loader, schema }) };",
            ),
            (
                "src/pages/writing/[...slug].astro",
                "---\nimport { getCollection, render } from 'astro:content';\n\
                 export async function getStaticPaths() {\n\
                 const posts = await getCollection('blog', (post) => !post.data.draft);\n\
                 return posts.map((post) => ({ params: { slug: post.id }, props: post }));\n}\n\
                 const { Content } = await render(Astro.props);\n---\n\
                 <meta charset=\"utf-8\"><h1>{Astro.props.data.title}</h1><Content />",
            ),
        ],
        archive: &[
            ("src/content/blog/First Post v1.2.md", "title: First\npubDate: 2020-01-01"),
            ("src/content/blog/old/bundle/index.md", "title: A bundle\npubDate: 2020-01-01"),
            ("src/content/blog/b.md", "title: Named\nslug: own-name\npubDate: 2020-01-01"),
        ],
        hidden: ("src/content/blog/c.md", "title: Unfinished\npubDate: 2020-01-01\ndraft: true"),
        shortcode: ("*Slack water*", "<em>Slack water</em>"),
        build: "ln -s \"${COPYDESK_TEST_NODE_MODULES:?}\" node_modules \
                && ASTRO_TELEMETRY_DISABLED=1 node_modules/.bin/astro build --silent && mv dist \"$WWW\"",
    })
    .await;
}

#[tokio::test]
async fn eleventy_builds_what_was_checked_and_nothing_else_under_either_engine() {
    for engine in ["liquid", "njk"] {
        let config = format!(
            "module.exports = (config) => {{\nconfig.addPassthroughCopy({{ public: '/' }});\n\
             config.addShortcode('note', (text) => `<aside>${{text}}</aside>`);\n\
             return {{ markdownTemplateEngine: '{engine}' }};\n}};"
        );
        tell(Stack {
            files: &[
                ("eleventy.config.cjs", &config),
                ("_data/metadata.json", r#"{"url": "BASE_URL"}"#),
                ("_includes/post.njk", "<!doctype html><meta charset=utf-8><h1>{{ title }}</h1>{{ content | safe }}"),
                ("posts/posts.json", r#"{"layout": "post.njk"}"#),
            ],
            archive: &[
                ("posts/2020-01-01-dated.md", "title: Dated"),
                ("posts/twice/twice.md", "title: Twice"),
                ("posts/a.md", "title: Moved\npermalink: /else/where/index.html"),
                ("posts/b.md", "title: By its title\npermalink: \"/t/{{ title | slugify }}/\""),
            ],
            hidden: ("posts/c.md", "title: Unfinished\npermalink: false"),
            shortcode: ("{% note \"Slack water\" %}", "<aside>Slack water</aside>"),
            build: "\"${COPYDESK_TEST_NODE_MODULES:?}/.bin/eleventy\" --quiet --output=_site && mv _site \"$WWW\"",
        })
        .await;
    }
}
