//! An action's level, by what it means and not only by its method. In doubt, the more careful one.

use footbridge_api::words::{self, any_in, any_pair_in, is_in};
use footbridge_api::{Json, Place};
use footbridge_app::Level;
use footbridge_redact as redact;
use footbridge_search::route::{Kind, verbs};

use super::Subject;

/// Verbs that move money, or end something that is hard to get back.
const GRAVE_VERBS: &str = "pay buy sell withdraw refund charge capture void purchase deposit checkout redeem cancel cancelar annuler stornieren pagar \
    revoke invalidate deactivate suspend deauthorize reverse";

/// Things whose making or changing moves money.
const MONEY: &str = "payment charge refund payout withdrawal deposit purchase checkout topup transaction wire \
    remittance disbursement trade donation cancellation cancelation reversal";
const MONEY_PAIRS: &str = "top_up direct_debit credit_note bank_account";

/// Things that move money only where the operation's inputs are about money or goods.
const MAYBE_MONEY: &str = "transfer subscription sub order booking invoice bill";
const MONEY_INPUTS: &str = "amount price currency quantity qty plan payment card total item sku product coupon cent volume side symbol";
/// Inputs that say where money goes.
const PAYEES: &str = "recipient payee destination iban beneficiary routing swift bic wallet";

/// Things by which an account is signed in to or protected.
const PROTECTION: &str = "password passwd passphrase passcode credential secret token apikey passkey 2fa mfa totp otp \
    tfa webauthn authenticator sso saml impersonation login logout signin signout oauth oauth2";
const PROTECTION_PAIRS: &str = "two_factor multi_factor two_step api_key access_key ssh_key gpg_key deploy_key \
    signing_key public_key secret_key security_key recovery_code backup_code security_question security_setting";

/// Inputs by which the caller chooses what an operation does.
const ACTION_INPUTS: &str = "action op operation command cmd";
const DELETING_INPUTS: &str = "delete destroy purge delete_after delete_after_read";
const STATE_INPUTS: &str = "status state";

/// Words that show a query in a language of its own, which can change anything.
const PROGRAMS: [&str; 5] = ["sql", "graphql", "cypher", "mutation", "statement"];

const ACCOUNTS: &str = "user me my account profile self member identity";

pub(super) fn of(subject: &Subject<'_>) -> Level {
    let Subject {
        operation, route, ..
    } = subject;
    let said = match operation.method.as_str() {
        "DELETE" => return Level::Delete,
        "GET" | "HEAD" | "OPTIONS" | "QUERY" => changes_said_of_a_read(subject),
        "POST" if fixed_query(subject).is_some_and(|query| !query.contains("mutation")) => {
            Vec::new()
        }
        "POST" if fixed_query(subject).is_none() && is_surely_a_read(subject) => Vec::new(),
        _ => {
            let mut said = route.summary_verbs();
            said.extend(
                route
                    .path_verb()
                    .into_iter()
                    .chain(route.id_verb())
                    .map(str::to_owned),
            );
            said.push(operation.method.to_lowercase());
            // A mutation's fields say what it does, whatever the request is called.
            let fields = fixed_query(subject)
                .into_iter()
                .flat_map(|query| lazy_regex::regex!(r"(\w+)\s*\(").captures_iter(query));
            let field_words = fields.flat_map(|found| words::split(found.extract::<1>().1[0]));
            said.extend(
                field_words.filter(|word| verbs::is_sure_change(word) || is_in(GRAVE_VERBS, word)),
            );
            said
        }
    };
    let foreign = verbs::in_other_script(&operation.summary).map(str::to_owned);
    let said: Vec<_> = said
        .into_iter()
        .chain(chosen_verbs(subject))
        .chain(foreign)
        .collect();
    let orders_removal = !said.is_empty()
        && route.kind == Kind::Create
        && any_in("deletion erasure removal", &object_words(subject));
    let restores = route
        .path_verb()
        .or(route.id_verb())
        .is_some_and(|verb| is_in(verbs::RESTORATIONS, verb));
    if (any_in(verbs::REMOVALS, &said) && !restores) || orders_removal {
        Level::Delete
    } else if said.is_empty() {
        if mints_secret(subject) {
            Level::Confirm
        } else {
            Level::Read
        }
    } else if any_in(GRAVE_VERBS, &said)
        || moves_money(subject)
        || changes_protection(subject, &said)
    {
        Level::Confirm
    } else {
        Level::Write
    }
}

/// A GraphQL document that the agent cannot change.
fn fixed_query<'s>(subject: &Subject<'s>) -> Option<&'s str> {
    let input = subject
        .inputs
        .passing(|input, _| input.place == Place::Body && input.wire == "query")
        .next()?;
    input.schema(subject.graph).fixed()?.as_str()
}

/// The verbs by which a GET admits to changing something.
fn changes_said_of_a_read(subject: &Subject<'_>) -> Vec<String> {
    let route = subject.route;
    let mut said = route.summary_verbs();
    let id_verb = route.id_verb().filter(|verb| {
        !verb.eq_ignore_ascii_case(&subject.operation.method)
            || route.id != [vec!["get".to_owned()], route.path_words.clone()].concat()
    });
    let claims_to_read = said
        .iter()
        .map(String::as_str)
        .chain(id_verb)
        .any(|verb| is_in(verbs::READS, verb));
    said.retain(|verb| {
        verbs::is_change(verb)
            && !is_in("test validate render convert verify resolve request", verb)
    });
    said.extend(
        id_verb
            .filter(|verb| {
                verbs::is_sure_change(verb) || (verbs::is_usual_change(verb) && !claims_to_read)
            })
            .map(str::to_owned),
    );
    said.extend(
        route
            .id
            .iter()
            .zip(route.id.iter().skip(1))
            .filter(|(joint, verb)| is_in("or and", joint) && verbs::is_sure_change(verb))
            .map(|(_, verb)| verb.clone()),
    );
    let in_path = route.path_verb().filter(|verb| match route.action.len() {
        1 if verbs::is_sure_change(verb) => true,
        _ if verbs::is_sure_change(verb) && !claims_to_read => true,
        _ => verbs::is_usual_change(verb) && !claims_to_read && route.answers_list != Some(true),
    });
    said.extend(in_path.map(str::to_owned));
    said
}

/// An input such as `action=delete` lets the caller choose what the operation does.
fn chosen_verbs(subject: &Subject<'_>) -> Vec<String> {
    let is_get = subject.operation.method == "GET";
    let is_about_money =
        any_in(MONEY, &object_words(subject)) || any_in(MAYBE_MONEY, &object_words(subject));
    let mut said = Vec::new();
    let telling = subject.inputs.passing(|input, _| {
        let name = input.wire.to_lowercase();
        [ACTION_INPUTS, DELETING_INPUTS, STATE_INPUTS]
            .iter()
            .any(|table| is_in(table, &name))
    });
    for input in telling {
        let name = input.wire.to_lowercase();
        let choices = || {
            let choices = input
                .schema(subject.graph)
                .choices()
                .unwrap_or_default()
                .into_iter()
                .filter_map(Json::as_str);
            choices
                .filter_map(|choice| words::split(choice).into_iter().next())
                .collect::<Vec<_>>()
        };
        if is_in(ACTION_INPUTS, &name) {
            // On a list, the same input only filters by what was done.
            if !is_get
                || (input.required && subject.route.kind != Kind::List)
                || any_in("list get search", &choices())
            {
                said.extend(
                    choices()
                        .into_iter()
                        .filter(|verb| verbs::is_sure_change(verb)),
                );
            }
        } else if is_get && is_in(DELETING_INPUTS, &name) {
            said.push("delete".into());
        } else if !is_get
            && is_about_money
            && subject.route.kind == Kind::Update
            && is_in(STATE_INPUTS, &name)
            && any_in("cancelled canceled", &choices())
        {
            said.push("cancel".into());
        }
    }
    said
}

/// A POST is a read when it is plainly called a search, or two of its path, id and summary agree
/// that it reads, and nothing says otherwise.
fn is_surely_a_read(subject: &Subject<'_>) -> bool {
    let Subject {
        operation, route, ..
    } = subject;
    let last = if route.action.is_empty() {
        route
            .steps
            .last()
            .map(|step| step.words.as_slice())
            .unwrap_or_default()
    } else {
        &route.action
    };
    let ends_in_search = last.last().is_some_and(|word| word == "search")
        && !last
            .iter()
            .any(|word| word.ends_with("ed") && word != "advanced");
    let in_path = route.path_verb().or(ends_in_search.then_some("search"));
    let summary = route.summary_verbs();
    let sources = [
        in_path,
        route.id_verb().filter(|verb| *verb != "post"),
        summary.first().map(String::as_str),
    ];
    let all_words = || route.id.iter().chain(&route.summary).chain(&route.action);
    let is_contradicted = sources.iter().flatten().any(|verb| !is_in(verbs::READS, verb))
        || all_words().any(|word| {
            verbs::base(word)
                .is_some_and(|verb| verbs::is_sure_change(&verb) || is_in("update start generate run", &verb))
        })
        // To list one thing is to offer it.
|| (route.summary.starts_with(&["list".to_owned()]) && route.summary.get(1).is_some_and(|word| is_in("a an", word)) && route.summary.get(3).is_none_or(|word| word != "s"))
|| operation.response.as_ref().is_some_and(|response| response.creates);
    let about = operation.description.to_lowercase();
    let is_said = |word: &&str| {
        about.contains(word) || all_words().chain(&route.path_words).any(|own| own == word)
    };
    let queries_database = any_in("db database", &route.path_words)
        && any_in("query", &route.path_words)
        && subject.inputs.any(|input, _| input.wire == "query");
    let takes_program = queries_database
        || PROGRAMS.iter().any(is_said)
        || subject.inputs.any(|input, inputs| {
            let text = format!("{} {}", input.wire, inputs.description(input)).to_lowercase();
            PROGRAMS.iter().any(|word| text.contains(word))
        });
    let agreeing = sources
        .iter()
        .flatten()
        .filter(|verb| is_in(verbs::SURE_READS, verb))
        .count();
    !is_contradicted && !takes_program && (agreeing >= 2 || in_path == Some("search"))
}

/// The words that name what is acted on: the path's last noun, and what follows the verb.
fn object_words(subject: &Subject<'_>) -> Vec<String> {
    let route = subject.route;
    let last = route
        .steps
        .last()
        .map(|step| step.words.clone())
        .unwrap_or_default();
    [last, route.action.iter().skip(1).cloned().collect()].concat()
}

fn id_object<'s>(subject: &'s Subject<'_>) -> &'s [String] {
    let route = subject.route;
    route
        .id
        .get(route.id_verb_at().map_or(0, |at| at + 1)..)
        .unwrap_or_default()
}

/// Whether the words of some input's name, outside the path, pass `test`.
fn has_input(subject: &Subject<'_>, test: impl Fn(&[String]) -> bool + 'static) -> bool {
    subject
        .inputs
        .any(move |input, _| input.place != Place::Path && test(&words::split(&input.wire)))
}

fn names_payee(name: &[String]) -> bool {
    any_in(PAYEES, name) || name.first().is_some_and(|first| first == "to")
}

fn moves_money(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let object = object_words(subject);
    let is_named = |table| {
        any_in(table, &object)
            || route.path_verb().is_some_and(|verb| is_in(table, verb))
            || any_in(
                table,
                id_object(subject)
                    .last()
                    .map(std::slice::from_ref)
                    .unwrap_or_default(),
            )
    };
    // A new order or transfer is taken to cost money, unless its inputs show that it is something else.
    let is_new = route.kind == Kind::Create
        && (any_in("order transfer", &object)
            && (!has_input(subject, |_| true)
                || route.path_verb().is_some()
                || object.iter().any(|word| words::is_plural(word))));
    is_named(MONEY)
        || any_pair_in(MONEY_PAIRS, &object)
        || (is_named(MAYBE_MONEY) && (is_new || has_input(subject, |name| any_in(MONEY_INPUTS, name))))
        || route.steps.iter().rev().nth(1).is_some_and(|parent| {
    // `/checkout/sessions`, and `/payouts/{id}/` with a verb that no table has.
    let is_part = parent.inputs.is_empty() || object.last().is_some_and(|last| !words::is_plural(last));
    is_part && route.action.is_empty() && parent.words.last().is_some_and(|last| is_in(MONEY, &words::singular(last)))
})
        || (has_input(subject, |name| any_in("amount", name)) && has_input(subject, names_payee))
        // Handing something to another owner cannot be taken back by the one who did it.
        || (is_named("transfer") && has_input(subject, |name| any_in("owner", name)))
}

fn changes_protection(subject: &Subject<'_>, said: &[String]) -> bool {
    let Subject { route, inputs, .. } = subject;
    let (object, named) = (object_words(subject), id_object(subject));
    let is_account = route.is_mine || any_in(ACCOUNTS, &route.path_words);
    let is_own_record = route.kind == Kind::Update && is_in(ACCOUNTS, &route.thing())
        || (route.is_mine && any_in("setting", &object));
    let changes =
        route.kind == Kind::Update || any_in("change update set verify confirm add", said);
    [&route.path_words, &route.action].iter().any(|words| {
        any_in("2fa mfa totp password credential", words) || any_pair_in(PROTECTION_PAIRS, words)
    }) || [&object, named].iter().any(|words| {
        any_in(PROTECTION, words) && !any_in("count", words) || any_pair_in(PROTECTION_PAIRS, words)
    }) || object == ["keys"]
        || (is_account && any_in("key session security", &object))
        || any_pair_in(
            "set_pin change_pin reset_pin recovery_phone recovery_email",
            &route.summary,
        )
        || (any_in("email", &object)
            && !any_in("send resend", said)
            && (is_account || any_in("change", said))
            && (changes || route.kind == Kind::Create))
        || (is_own_record
            && has_input(subject, |name| {
                name.last().is_some_and(|last| last == "email")
            }))
        || (route.is_mine && changes && any_in("phone", &object))
        || (any_in("close", said) && any_in("account", &object))
        || ((route.is_mine || is_in(ACCOUNTS, &route.thing()))
            && inputs.any(|input, _| redact::is_password(&input.wire)))
        || (is_account
            && has_input(subject, |name| {
                any_in("2fa mfa totp", name) || any_pair_in("two_factor", name)
            }))
}

/// A GET for one secret, as opposed to a list of them, hands out or makes a new one.
fn mints_secret(subject: &Subject<'_>) -> bool {
    let Subject {
        operation,
        route,
        graph,
        ..
    } = subject;
    let object = object_words(subject);
    let is_one = object.last().is_some_and(|last| !words::is_plural(last))
        && route.steps.last().is_none_or(|step| step.inputs.is_empty());
    let answer = operation
        .response
        .as_ref()
        .and_then(|response| response.schema)
        .map(|id| graph.combined(id));
    let answers_token = answer.is_some_and(|answer| {
        answer.property("id").is_none()
            && ["access_token", "accessToken", "refresh_token"]
                .iter()
                .any(|name| answer.property(name).is_some())
    });
    let grants = route
        .summary_verbs()
        .iter()
        .any(|verb| is_in("issue generate create exchange", verb));
    let is_said = route.summary.len() <= 5
        && route.summary.last().is_some_and(|last| last == "token")
        && redact::is_secret(&route.summary.join("_"));
    let unjoined = object.join("_");
    (is_one && (is_said || redact::is_secret(unjoined.strip_prefix("get").unwrap_or(&unjoined))))
        || answers_token
        || (grants && any_in(PROTECTION, &route.summary))
}
