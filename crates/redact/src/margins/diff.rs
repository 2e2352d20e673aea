//! Takes a diff apart into the files that it shows.

use lazy_regex::{regex, regex_is_match};

use super::view::{View, lines};

/// What begins an added, a removed and an unchanged line.
const SIGNS: [char; 3] = ['+', '-', ' '];

/// The lines that a diff shows of one file, before and after the change.
#[derive(Default)]
struct File {
    before: View,
    after: View,
    has_removals: bool,
}

impl File {
    fn push(&mut self, start: usize, line: &str, margin: usize) {
        self.has_removals |= line.starts_with('-');
        if !line.starts_with('+') {
            self.before.push(start, line, margin);
        }
        if !line.starts_with('-') {
            self.after.push(start, line, margin);
        }
    }

    fn finish(self, views: &mut Vec<View>) {
        if self.has_removals {
            views.push(self.before);
        }
        if !self.after.text.is_empty() {
            views.push(self.after);
        }
    }
}

/// Views that between them hold all of a text, if it surely is a diff: each file before and after,
/// and what stands around the files.
pub(crate) fn parts_of_diff(text: &str) -> Option<Vec<View>> {
    let hunk_head = regex!(r"(?m)^@@ -[0-9,]+ \+[0-9,]+ @@ ?");
    // An excerpt has no heads, but a sign on every line.
    let is_excerpt = has_changed_line(text) && text.lines().all(is_of_hunk);
    if !is_excerpt && !hunk_head.is_match(text) {
        return None;
    }
    let mut views = Vec::new();
    let mut around = View::default();
    let mut file = File::default();
    let mut is_in_hunk = is_excerpt;
    for (start, line) in lines(text) {
        let rest = text.get(start..).unwrap_or_default();
        is_in_hunk &= !regex_is_match!(r"^--- [^\n]*\n\+\+\+ [^\n]*\n@@ ", rest);
        if let Some(head) = hunk_head.find(line) {
            // The head quotes a line from above the hunk, often the key that the hunk is under.
            file.push(start, line, head.end());
            is_in_hunk = true;
        } else if is_in_hunk && is_of_hunk(line) {
            file.push(start, line, usize::from(line.starts_with(SIGNS)));
        } else {
            // A remark such as `\ No newline at end of file` does not end its hunk.
            is_in_hunk &= line.starts_with('\\');
            if !is_in_hunk {
                std::mem::take(&mut file).finish(&mut views);
            }
            around.push(start, line, 0);
        }
    }
    file.finish(&mut views);
    views.push(around);
    Some(views)
}

/// The text without the signs of a diff, if some of its lines may be from one.
pub(crate) fn without_diff_signs(text: &str) -> Option<View> {
    if !has_changed_line(text) {
        return None;
    }
    let mut view = View::default();
    for (start, line) in lines(text) {
        view.push(start, line, usize::from(line.starts_with(SIGNS)));
    }
    Some(view)
}

/// An item of a list has a space after its dash, a flag has two dashes, and a frame has `+-`.
fn has_changed_line(text: &str) -> bool {
    regex_is_match!(
        r#"(?m)^(?:\+[^-=]|-[A-Za-z_"<{\[]|-   ?[A-Za-z_"<-])"#,
        text
    )
}

/// Editors strip the space from an unchanged line that is empty.
fn is_of_hunk(line: &str) -> bool {
    line.starts_with(SIGNS) || line.trim_end().is_empty()
}
