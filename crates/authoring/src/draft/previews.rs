//! Gives each change the read that shows a person which record it is about.

use footbridge_api::{Place, words};
use footbridge_app::paging::answer_schema;
use footbridge_app::preview::{can_preview, name_field};
use footbridge_app::{Action, App, Level, Preview};
use rustc_hash::FxHashMap;

/// Words in the names of placeholders whose values tell a person nothing.
const OPAQUE: [&str; 9] = [
    "id", "uuid", "guid", "gid", "sid", "pk", "index", "number", "key",
];

pub(super) fn suggest(app: &mut App) {
    let mut reads = FxHashMap::default();
    for action in app.actions_on().filter(|action| can_preview(action)) {
        reads
            .entry(action.operation.path.as_str())
            .or_insert(action);
    }
    let previews: Vec<_> = app
        .actions
        .iter()
        .map(|action| suggestion(app, action, &reads))
        .collect();
    for (action, preview) in app.actions.iter_mut().zip(previews) {
        action.settings.preview = preview;
    }
}

fn suggestion(app: &App, change: &Action, reads: &FxHashMap<&str, &Action>) -> Option<Preview> {
    if change.settings.level == Level::Read {
        return None;
    }
    let path = change.operation.path.as_str();
    let suggested = |read: &Action, fields| Preview {
        read: read.id.clone(),
        fields,
        suggested: true,
    };
    if path.ends_with('}') {
        let read = reads.get(path).filter(|read| needs_only_its_path(read))?;
        return Some(suggested(read, Vec::new()));
    }

    // `/pulls/{number}/merge` is about a pull request, of which its name is enough.
    let parent = path.get(..=path.rfind('}')?)?;
    let (_, placeholder) = parent.rsplit_once('{')?;
    let is_opaque = |word: &String| OPAQUE.contains(&word.as_str());
    if !words::split(placeholder).iter().any(is_opaque) {
        return None;
    }
    let read = reads.get(parent).filter(|read| needs_only_its_path(read))?;
    let fields = answer_schema(&read.operation, &app.schemas)?.properties();
    let name = name_field(fields.keys().copied())?;
    Some(suggested(read, vec![name.to_owned()]))
}

fn needs_only_its_path(read: &Action) -> bool {
    let mut parameters = read.operation.parameters.iter();
    parameters.all(|one| !one.required || one.place == Place::Path)
}
