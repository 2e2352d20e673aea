//! Sections, tables and counts, as text for a terminal.

/// A title with its lines indented under it, or nothing where there are no lines.
pub fn section(title: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() {
        return Vec::new();
    }
    let mut section = vec![format!("\n{title}")];
    for line in lines {
        section.push(format!("  {}", line.replace('\n', " ")));
    }
    section
}

pub fn table<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    if_empty: &str,
) -> String {
    let mut rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return if_empty.to_owned();
    }
    rows.insert(0, head.map(str::to_owned));

    let mut widths = [0; N];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let lines: Vec<_> = rows.iter().map(|row| table_line(row, &widths)).collect();
    lines.join("\n")
}

fn table_line(cells: &[String], widths: &[usize]) -> String {
    let mut line = String::new();
    for (cell, width) in cells.iter().zip(widths) {
        line += &format!("{:width$}  ", cell.replace('\n', " "));
    }
    line.trim_end().to_owned()
}

/// "1 action", "2 actions".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}
