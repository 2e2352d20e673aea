//! An app as one YAML file that is good to keep in git. It holds no secret and no grant.

use footbridge_actions::{Action, App, Eval, LeftOut, Settings};
use footbridge_api::{Json, Operation};
use footbridge_import::json_schema;
use footbridge_import::yaml_file::{self, YamlFile};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use crate::Error;

const FORMAT: u64 = 1;
const HEADER: &str = "# A Footbridge app. footbridge apply reads it into a draft.\n";

pub struct AppFile {
    pub name: String,
    pub app: App,
    /// `None` for a file that does not speak of them, which leaves the saved ones as they are.
    pub tests: Option<Vec<Eval>>,
}

fn tree(value: &impl Serialize) -> Result<Json<'static>, Error> {
    let text = serde_json::to_string(value).map_err(|error| Error::Invalid(error.to_string()))?;
    Ok(Json::parse(&text)
        .map_err(|error| Error::Invalid(error.to_string()))?
        .to_static())
}

pub fn write(name: &str, app: &App, tests: &[Eval]) -> Result<String, Error> {
    let roots = app
        .actions
        .iter()
        .flat_map(|action| action.operation.schemas())
        .copied()
        .collect();
    let mut schemas = json_schema::Writer::new(&app.schemas, roots);
    let mut actions = Vec::new();
    for Action {
        operation,
        settings,
    } in &app.actions
    {
        let mut action = Json::Object(vec![
            ("name".into(), Json::Null),
            ("on".into(), Json::Bool(settings.is_on())),
        ]);
        tree(settings)?
            .members()
            .iter()
            .for_each(|(key, value)| action.set(key.clone(), value.clone()));
        action.set(
            "operation",
            tree(&operation.clone().map_schemas(|id| schemas.write(id)))?,
        );
        actions.push(action);
    }
    let mut file = Json::Object(vec![
        ("footbridge".into(), Json::count(FORMAT)),
        ("app".into(), Json::string(name)),
    ]);
    tree(&app.settings)?
        .members()
        .iter()
        .for_each(|(key, value)| file.set(key.clone(), value.clone()));
    if !tests.is_empty() {
        file.set("tests", tree(&tests)?);
    }
    file.set("source", tree(&app.source)?);
    file.set("schemes", tree(&app.schemes)?);
    file.set("actions", Json::Array(actions));
    file.set("schemas", schemas.finish());
    Ok(HEADER.to_owned() + &yaml_file::write(&file))
}

/// The keys and indices down to a value, and what is wrong with it.
type Fault = (Vec<String>, String);

fn path(steps: &[&str]) -> Vec<String> {
    steps.iter().map(|step| (*step).to_owned()).collect()
}

fn typed<T: DeserializeOwned>(value: &Json<'_>, at: &[&str]) -> Result<T, Fault> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&value.to_text()))
        .map_err(|error| {
            let steps = error.path().iter().map(|step| match step {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            });
            let at: Vec<_> = path(at).into_iter().chain(steps).collect();
            let message = error.inner().to_string();
            let message = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(message, _)| message);
            let message = format!(
                "{}: {message}",
                at.iter()
                    .rfind(|step| step.parse::<usize>().is_err())
                    .map_or("the app", String::as_str)
            );
            (at, message)
        })
}

/// Takes a member that may be left out, or left empty.
fn take<T: DeserializeOwned + Default>(from: &mut Json<'_>, key: &str) -> Result<T, Fault> {
    from.remove(key)
        .filter(|value| !value.is_null())
        .map_or_else(|| Ok(T::default()), |value| typed(&value, &[key]))
}

pub fn read(source_name: &str, bytes: &[u8]) -> Result<AppFile, Error> {
    read_with(source_name, bytes, read_tree)
}

fn read_with<T>(
    source_name: &str,
    bytes: &[u8],
    read: fn(Json<'_>) -> Result<T, Fault>,
) -> Result<T, Error> {
    let unreadable = |cause: footbridge_import::ImportError| Error::Unreadable {
        source_name: source_name.to_owned(),
        cause: cause.to_string().replacen("the source", "it", 1),
    };
    let file = YamlFile::decode(bytes).map_err(unreadable)?;
    read(file.tree().map_err(unreadable)?).map_err(|(at, problem)| Error::InFile {
        source_name: source_name.to_owned(),
        line: file.line_of(&at),
        problem,
    })
}

fn read_tree(mut file: Json<'_>) -> Result<AppFile, Fault> {
    match take::<Option<u64>>(&mut file, "footbridge")? {
        Some(1..=FORMAT) => {}
        Some(other) => return Err((path(&["footbridge"]), format!("the file has format {other}, and this Footbridge reads up to {FORMAT}. Upgrade Footbridge"))),
        None => return Err((Vec::new(), "this is not an exported app: it has no footbridge field. To read an API's description, use footbridge import".into())),
    }
    let name: String = take(&mut file, "app")?;
    crate::workspace::check_app_name(&name).map_err(|error| (path(&["app"]), error.to_string()))?;
    let (source, schemes) = (take(&mut file, "source")?, take(&mut file, "schemes")?);
    let tests = take(&mut file, "tests")?;
    let named = file.remove("schemas").unwrap_or_default();
    let Some(Json::Array(written)) = file.remove("actions") else {
        return Err((
            path(&["actions"]),
            "the file needs a list of actions, which may be []".into(),
        ));
    };
    let settings = typed(&file, &[])?;
    let (mut used, mut places, mut actions) = (Vec::new(), Vec::new(), Vec::new());
    for (index, action) in written.into_iter().enumerate() {
        let (index, before) = (index.to_string(), used.len());
        let (settings, operation) = read_action(action, &index)?;
        let at =
            |rest: &[&str]| path(&[&["actions", &index, "operation"], rest, &["schema"]].concat());
        places.extend(
            (0..operation.parameters.len()).map(|place| at(&["parameters", &place.to_string()])),
        );
        places.extend(
            operation
                .body
                .as_ref()
                .map(|_| at(&["body"]))
                .into_iter()
                .chain([at(&["response"])]),
        );
        actions.push((
            settings,
            operation.map_schemas(|schema| used.push(schema)),
            before,
        ));
        places.truncate(used.len());
    }
    let (schemas, ids, flaws) =
        json_schema::read(named, used).map_err(|error| (path(&["schemas"]), error.to_string()))?;
    if let Some(flaw) = flaws.into_iter().next() {
        let steps: Vec<_> = flaw
            .at
            .split('/')
            .skip(1)
            .map(|step| step.replace("~1", "/").replace("~0", "~"))
            .collect();
        let at = match steps.as_slice() {
            [list, index, rest @ ..] if list == "used" => [
                index
                    .parse()
                    .ok()
                    .and_then(|index: usize| places.get(index))
                    .map_or(&[][..], Vec::as_slice),
                rest,
            ]
            .concat(),
            _ => steps,
        };
        return Err((
            at,
            flaw.message
                .split(", so ")
                .next()
                .unwrap_or_default()
                .to_owned(),
        ));
    }
    let with_ids = |(settings, operation, first): (Settings, Operation<()>, usize)| {
        let mut ids = ids.get(first..).unwrap_or_default().iter().copied();
        Action {
            settings,
            operation: operation.map_schemas(|()| ids.next().unwrap_or_default()),
        }
    };
    let app = App {
        settings,
        source,
        schemes,
        actions: actions.into_iter().map(with_ids).collect(),
        schemas,
        warnings: Vec::new(),
    };
    app.mistake()
        .map_or(Ok(AppFile { name, app, tests }), |mistake| {
            Err((mistake.at, mistake.message))
        })
}

fn read_action(
    mut action: Json<'_>,
    index: &str,
) -> Result<(Settings, Operation<Json<'static>>), Fault> {
    let is_on = action
        .remove("on")
        .map(|on| typed::<bool>(&on, &["actions", index, "on"]))
        .transpose()?;
    let operation = action.remove("operation");
    let mut settings: Settings = typed(&action, &["actions", index])?;
    let operation = operation.ok_or_else(|| {
        (
            path(&["actions", index]),
            "an action needs an operation, with a method and a path".to_owned(),
        )
    })?;
    match is_on {
        Some(true) => settings.left_out = None,
        Some(false) => drop(settings.left_out.get_or_insert_with(LeftOut::by_owner)),
        None => {}
    }
    Ok((
        settings,
        typed(&operation, &["actions", index, "operation"])?,
    ))
}

/// A file of tests alone, as JSON or YAML.
pub fn read_tests(source_name: &str, bytes: &[u8]) -> Result<Vec<Eval>, Error> {
    read_with(source_name, bytes, |tree| {
        typed(&tree, &[])
            .map_err(|(at, problem)| (at, problem.replacen("the app:", "the list of tests:", 1)))
    })
}
