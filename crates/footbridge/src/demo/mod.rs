//! `demo`: a sample API on loopback, and Footbridge in front of it.

mod shop;

use std::net::SocketAddr;

use footbridge_manage::actions::draft;
use footbridge_manage::store::{Location, Role};
use footbridge_manage::{DEFAULT_CALLS_A_MINUTE, Grants, Options, Source, Workspace, new_token};

use crate::cli::Serving;
use crate::listen;
use crate::print::{self, Out};
use crate::server::Server;

const APP: &str = "sample-shop";

const EXAMPLES: [(&str, &str); 4] = [
    (
        "Which products are low on stock?",
        "a read, so it just runs",
    ),
    (
        "Raise the price of the kettle to 35",
        "a change, so you are asked first",
    ),
    (
        "Refund the latest order",
        "moves money, so you are always asked",
    ),
    ("Delete the teapot", "deletions are blocked"),
];

/// The sample's description, for an API at this address.
pub fn sample(url: &str) -> String {
    include_str!("shop.yaml").replacen(
        "security:",
        &format!(
            "servers:\n  - url: {}\nsecurity:",
            url.trim_end_matches('/')
        ),
        1,
    )
}

pub async fn run(address: Option<SocketAddr>, out: Out) -> anyhow::Result<()> {
    let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
    let (shop_listener, shop_key) = (listen::bind(any_port).await?, new_token()?);
    let base_url: url::Url = format!("http://{}", shop_listener.local_addr()?).parse()?;
    tokio::spawn(axum::serve(shop_listener, shop::router(shop_key.clone())).into_future());

    let mut grants = Grants::default();
    grants.add(&base_url);
    let sample = sample(base_url.as_str());
    let source = Source::Given("the sample".into(), sample.clone().into());
    let app = draft(source.load(&Default::default()).await?.api);

    let folder = tempfile::Builder::new()
        .prefix("footbridge-demo-")
        .tempdir()?;
    let workspace = Workspace::open(Location {
        folder: folder.path().into(),
        url: None,
        keys: None,
    })
    .await?;
    workspace
        .import(
            APP,
            app,
            &Options {
                examples: Some(EXAMPLES.map(|(request, _)| request.into()).into()),
                ..Options::default()
            },
            &grants,
            false,
        )
        .await?;
    let record = workspace.app(APP).await?;
    workspace
        .set_credential(&record, &record.draft, None, &shop_key)
        .await?;
    workspace.publish(APP, None).await?;
    let user = workspace.add_user("demo", Role::Admin).await?;
    let token = workspace.create_token(&user, None, None).await?.token;

    let listener = match listen::bind(address.map_or_else(|| listen::DEFAULT.parse(), Ok)?).await {
        Err(_) if address.is_none() => listen::bind(any_port).await?,
        bound => bound?,
    };
    let server = Server::new(
        &workspace,
        listener,
        &Serving {
            public_url: None,
            rate_limit: DEFAULT_CALLS_A_MINUTE,
        },
    )
    .await?;
    let console = format!(
        "{}/enter/{}",
        server.site.url(),
        workspace.entrance(&user).await?
    );
    if !out.as_json {
        let examples = EXAMPLES
            .map(|(request, effect)| format!("  {request:39}{effect}\n"))
            .concat();
        print::raw(&format!(
            "Footbridge is serving Sample Shop, a small API that lives in this process. Ask your agent:\n\n{examples}\nStop with Ctrl-C, which removes the demo's store.\n\n"
        ))?;
    }
    out.connection(
        APP,
        &format!("{}/mcp/{APP}", server.site.url()),
        Some(&token),
        Some((&console, folder.path())),
    )?;
    server.run(grants, sample).await
}
