//! The marks on an article that was set aside.

/// Each generator's way to say "do not build this", and each common theme's way to say "do not index this".
const MARKS: [(&str, &str); 4] =
    [("draft", "true"), ("published", "false"), ("noindex", "true"), ("robots", "\"noindex, nofollow\"")];

/// `text` with front matter that marks it noindex and unpublished. It can be submitted again as it is.
pub fn quarantined(text: &str) -> String {
    let marks = |equals: &str| MARKS.map(|(key, value)| format!("{key}{equals}{value}\n")).concat();
    let mut lines = text.trim_start_matches(['\u{feff}', '\n']).split_inclusive('\n');
    let opening = lines.next().unwrap_or_default();
    let (fence, equals) = if opening.trim() == "+++" { ("+++", " = ") } else { ("---", ": ") };
    if opening.trim() != fence || !lines.clone().any(|line| line.trim_end() == fence) {
        return format!("---\n{}---\n{text}", marks(": "));
    }
    let mut marked = format!("{fence}\n{}", marks(equals));
    let mut in_old_mark = false;
    for line in lines.by_ref().take_while(|line| line.trim_end() != fence) {
        if !line.starts_with([' ', '\t', '-']) {
            let key = line.split([':', '=']).next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            in_old_mark = MARKS.iter().any(|(mark, _)| mark.eq_ignore_ascii_case(key));
        }
        if !in_old_mark {
            marked.push_str(line);
        }
    }
    marked.extend([fence, "\n"].into_iter().chain(lines));
    marked
}
